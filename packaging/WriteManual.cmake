# cmake -DLANESMITH=<executable> -DVERSION=<version> -DOUTPUT=<file> -P WriteManual.cmake
# The commands of the man page are the executable's own help, so the two cannot differ.

function(read_help into)
  execute_process(COMMAND "${LANESMITH}" ${ARGN} --help
    OUTPUT_VARIABLE text OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${into} "${text}" PARENT_SCOPE)
endfunction()

read_help(overview)
string(REGEX REPLACE ".*\nCommands:(.*)\n\nExit status.*" "\\1" overview "${overview}")
string(REGEX MATCHALL "\n  [a-z]+" names "${overview}")
foreach(name IN LISTS names)
  string(STRIP "${name}" name)
  read_help(text ${name})
  string(REPLACE "\\" "\\e" text "${text}")
  string(REPLACE "-" "\\-" text "${text}")
  string(REPLACE "\n." "\n\\&." text "${text}")
  string(REPLACE "\n'" "\n\\&'" text "${text}")
  # Boost wraps the table for a wider page than that of a manual.
  string(REGEX REPLACE " *\n    +" " " text "${text}")
  string(REGEX REPLACE "\n  \\\\-(.) \\[ ([^ ]+) \\]" "\n  \\\\-\\1,\\2" text "${text}")
  string(REGEX REPLACE "\n  (\\\\-[^ ]+ [^ \n]*) +" "\n.TP\n.B \\1\n" text "${text}")
  string(REGEX REPLACE "^Usage: ([^\n]*)\n" ".B \\1\n.PP" text "${text}")
  string(REPLACE "\n\nOptions:" "" text "${text}")
  string(REGEX REPLACE "\n\nExample:\n +(.*)" "\n.PP\n.EX\n\\1\n.EE" text "${text}")
  string(APPEND COMMANDS ".SS ${name}\n${text}\n")
endforeach()
string(STRIP "${COMMANDS}" COMMANDS)
configure_file("${CMAKE_CURRENT_LIST_DIR}/lanesmith.1.in" "${OUTPUT}" @ONLY)
file(TOUCH "${OUTPUT}")
