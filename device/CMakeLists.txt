add_subdirectory(launch)
add_subdirectory(memory-model)
add_subdirectory(simulator)
add_subdirectory(cuda)
