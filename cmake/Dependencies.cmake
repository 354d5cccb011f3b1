# GPU nodes seldom have LLVM, so everything but the system's C and C++ libraries, zlib and zstd is
# linked statically where there is an archive. packaging/ carries any other library along.

find_package(MLIR QUIET CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
lanesmith_require(MLIR_FOUND "LLVM and MLIR 21 or 22")
if(LLVM_VERSION_MAJOR LESS 21)
  message(FATAL_ERROR "lanesmith needs MLIR 21 or later; ${MLIR_DIR} has ${LLVM_PACKAGE_VERSION}")
endif()

add_library(llvm_support INTERFACE)
target_include_directories(llvm_support SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
target_link_libraries(llvm_support INTERFACE LLVMSupport)

llvm_map_components_to_libnames(llvm_codegen_archives
  NVPTXCodeGen NVPTXDesc NVPTXInfo Passes FrontendOpenMP)
add_library(llvm_codegen INTERFACE)
target_link_libraries(llvm_codegen INTERFACE ${llvm_codegen_archives} llvm_support)

# Debian's MLIR archives name the shared libLLVM as their dependency; give them the archives.
get_property(imported DIRECTORY PROPERTY IMPORTED_TARGETS)
list(FILTER imported INCLUDE REGEX "^MLIR.")
foreach(archive IN LISTS imported)
  get_target_property(needs ${archive} INTERFACE_LINK_LIBRARIES)
  if(needs)
    list(TRANSFORM needs REPLACE "^(\\$<LINK_ONLY:)?LLVM>?$" llvm_codegen)
    set_target_properties(${archive} PROPERTIES INTERFACE_LINK_LIBRARIES "${needs}")
  endif()
endforeach()

option(Boost_USE_STATIC_LIBS "Link Boost statically" ON)
find_package(Boost 1.74 QUIET CONFIG COMPONENTS program_options)
lanesmith_require(Boost_FOUND "Boost.Program_options 1.74 or later")

find_library(SQLite3_LIBRARY NAMES libsqlite3.a sqlite3)
find_package(SQLite3)
lanesmith_require(SQLite3_FOUND SQLite)
# CMake 4.3 gives it this name, and warns of the other.
if(NOT TARGET SQLite3::SQLite3)
  add_library(SQLite3::SQLite3 ALIAS SQLite::SQLite3)
endif()
