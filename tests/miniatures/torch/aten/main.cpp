#include <string>

namespace at {
std::string name(const char* text);
}
int main() { return at::name("").size(); }
