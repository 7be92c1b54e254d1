find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_DIR
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB bindings CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS NOMINSIZE)
nodekin_add_sources(_core ${bindings})
# Our warnings are not for nanobind's own sources.
target_compile_options(nanobind-static PRIVATE -Wno-shadow)
target_link_libraries(_core PRIVATE nodekin fmt::fmt)
# Quicker to compile than -O3. At -O1, sizing a Buffer keeps an empty loop over its elements.
target_compile_options(_core PRIVATE -O2)
target_precompile_headers(_core PRIVATE <nanobind/nanobind.h> ${common_headers})
# The library's symbols stay out of the way of other modules.
target_link_options(_core PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)

# The stub of _core, and the typed function of each command, are written from the module itself.
set(package ${CMAKE_CURRENT_BINARY_DIR}/nodekin)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
set(generated _core.pyi _keywords.py _commands.py _cluster_commands.py generate.py)
list(TRANSFORM generated PREPEND ${package}/)
set(generator ${CMAKE_CURRENT_SOURCE_DIR}/generate_methods.py)
set_property(TARGET _core APPEND PROPERTY LINK_DEPENDS ${generator})
add_custom_command(TARGET _core POST_BUILD BYPRODUCTS ${generated}
  COMMAND ${Python_EXECUTABLE} ${NB_DIR}/stubgen.py -q -i ${package} -m _core -o ${package}/_core.pyi
  COMMAND ${Python_EXECUTABLE} ${generator} ${package})

if(SKBUILD)
  install(TARGETS _core DESTINATION nodekin COMPONENT wheel)
  install(FILES ${generated} DESTINATION nodekin COMPONENT wheel)
  install(TARGETS nodekin_program DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
  # Libraries outside the system's folders, such as conda's, must be found again.
  set_target_properties(_core nodekin_program PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
else()
  # With PYTHONPATH=build/python, the package runs from the checkout.
  set(sources ${CMAKE_CURRENT_SOURCE_DIR}/nodekin)
  file(MAKE_DIRECTORY ${package})
  # A link to a source that has since been removed could stand where a generated file belongs.
  file(GLOB links ${package}/*)
  foreach(link IN LISTS links)
    if(IS_SYMLINK ${link})
      file(REMOVE ${link})
    endif()
  endforeach()
  file(GLOB entries RELATIVE ${sources} CONFIGURE_DEPENDS ${sources}/*)
  list(REMOVE_ITEM entries __pycache__)
  foreach(entry IN LISTS entries)
    file(CREATE_LINK ${sources}/${entry} ${package}/${entry} SYMBOLIC)
  endforeach()
  foreach(name report cluster files)
    configure_file(launcher.in ${PROJECT_BINARY_DIR}/nodekin-${name} @ONLY)
  endforeach()
endif()
