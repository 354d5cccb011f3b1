find_package(GTest REQUIRED CONFIG)

add_subdirectory(process)
add_subdirectory(device/launch)
add_subdirectory(device/simulator)
add_subdirectory(device/cuda)
add_subdirectory(cli)
add_subdirectory(layering)
