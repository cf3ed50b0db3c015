#include <string>

namespace at {
std::string name(const char* text) { return std::string(text) + text; }
}
