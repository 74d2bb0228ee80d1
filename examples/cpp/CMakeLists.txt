cmake_minimum_required(VERSION 3.16)
project(lamps C CXX)

find_package(vkfx 0.1 REQUIRED)
find_package(glfw3 REQUIRED)
find_file(VOLK_SOURCE volk.c PATH_SUFFIXES include Volk volk REQUIRED)
find_path(VMA_INCLUDE_DIR vk_mem_alloc.h PATH_SUFFIXES vma REQUIRED)
get_filename_component(VOLK_INCLUDE_DIR "${VOLK_SOURCE}" DIRECTORY)

set(VKFX_TARGET vkfx::vkfx CACHE STRING "vkfx::vkfx or vkfx::static")

add_executable(lamps main.cpp renderer.cpp vma.cpp "${VOLK_SOURCE}")
target_compile_features(lamps PRIVATE cxx_std_17)
target_include_directories(lamps SYSTEM PRIVATE "${VOLK_INCLUDE_DIR}" "${VMA_INCLUDE_DIR}")
target_link_libraries(lamps PRIVATE ${VKFX_TARGET} glfw ${CMAKE_DL_LIBS})
