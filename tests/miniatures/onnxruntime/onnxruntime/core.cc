#include <string>

std::string BuildInfo(const char* start) { return std::string(start) + "ORT Build Info: build type=" BUILD_TYPE; }
