# A Trilinos-style project. tribits.py copies it, and links a checkout of Heddle in as packages/library.
cmake_minimum_required(VERSION 3.23)
include("${CMAKE_CURRENT_SOURCE_DIR}/ProjectName.cmake")
project(${PROJECT_NAME} NONE)
set(${PROJECT_NAME}_ENABLE_Fortran_DEFAULT OFF)
set(${PROJECT_NAME}_ENABLE_INSTALL_CMAKE_CONFIG_FILES_DEFAULT ON)
include("${${PROJECT_NAME}_TRIBITS_DIR}/TriBITS.cmake")
tribits_project()
