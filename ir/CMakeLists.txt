add_subdirectory(layout)
add_subdirectory(dialect)
add_subdirectory(interpreter)
add_subdirectory(features)
