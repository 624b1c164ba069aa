strake_bundle(calls TARGETS x86-64 FUNCTION in_cxx_too SOURCES ../calls.cpp "${EXAMPLE}/step.c")
