# Writes to OUTPUT a C++ pair of a name and a text for each of FILES, which are relative to FOLDER.
set(pairs "")
foreach(name IN LISTS FILES)
  file(READ "${FOLDER}/${name}" text)
  string(APPEND pairs "{\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "${pairs}")
