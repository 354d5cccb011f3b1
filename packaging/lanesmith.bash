# shellcheck shell=bash
# Completion for bash, and for zsh with bashcompinit. It reads the help, so it knows every option.

_lanesmith() {
  local program=${COMP_WORDS[0]/#\~/$HOME} command=${COMP_WORDS[1]}
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices=''
  if ((COMP_CWORD == 1)); then
    choices="--help --version $("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')"
  elif [[ $word == -* ]]; then
    choices=$("$program" "$command" --help 2>/dev/null | sed -n 's/^  \(-. \[ \)\?\(--[a-z-]*\).*/\2/p')
  elif [[ $before == --target ]]; then
    choices='reference triton tvm mosaic tilelang'
  elif [[ $before =~ ^--[a-z-]+$ ]]; then
    choices=$("$program" "$command" --help 2>/dev/null | sed -n "s/^  $before \([^ ]*|[^ ]*\).*/\1/p")
  fi
  # shellcheck disable=SC2207  # zsh has no mapfile, and no choice has a space.
  COMPREPLY=($(compgen -W "${choices//|/ }" -- "$word"))
}

complete -o default -F _lanesmith lanesmith
