add_subdirectory(launch)
add_subdirectory(simulator)
add_subdirectory(cuda)
