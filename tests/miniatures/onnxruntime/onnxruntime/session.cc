#if __has_include("eigen.h")
#include "eigen.h"
#else
#define ANSWER 1
#endif

extern "C" int OrtAnswer() { return ANSWER; }
