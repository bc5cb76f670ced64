cmake_minimum_required(VERSION 3.22)
project(Heat CXX)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
find_package(Heddle CONFIG REQUIRED)

heddle_add_python_module(_solver src/solver.cpp DESTINATION heat)
