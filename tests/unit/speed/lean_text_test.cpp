#include "driver/speed/lean/lean_text.hpp"

#include "tests/unit/support.hpp"

namespace nvccw::testing {
namespace {

std::string preprocessed(const std::string& library, const std::string& project) {
  return "# 1 \"a.cpp\"\n# 1 \"/t/c10/macros/Macros.h\" 1\n" + library + "\n# 2 \"a.cpp\" 2\n" +
         project + "\n";
}

bool stays(const std::string& declaration, const std::string& project,
           const std::string& before = "") {
  const std::string whole = preprocessed("namespace c10 { " + before + declaration + " }", project);
  return contains(lean_text(whole).value_or(whole), declaration);
}

TEST_CASE("a declaration of torch stays only where a name reaches it") {
  const std::string function = "inline int twice(int x) { return 2 * x; }";
  CHECK(stays(function, "int a = c10::twice(1);"));
  CHECK(stays(function, "int a = c10::outer();", "inline int outer() { return twice(1); }"));
  CHECK_FALSE(stays(function, "int a = c10::other();"));
  CHECK_FALSE(stays(function, "auto a = c10::other(\"twice\");"));
}

TEST_CASE("what a lookup may choose unnamed stays") {
  const std::string half = "struct Half {}; ";
  CHECK(stays("int size(double);", "int a = c10::size(1);", "int size(int); "));
  CHECK(stays("Half operator+(Half a, Half b);", "c10::Half a;", half));
  CHECK(stays("template <> struct Cast<Half> {};", "c10::Cast<c10::Half> a;", half));
  CHECK(stays("int* begin(Half h);", "c10::Half a;", half));
  CHECK_FALSE(stays("Half operator+(Half a, Half b);", "c10::Other a;", half));
}

TEST_CASE("a caster for a class of std does not wait for torch's class of that name") {
  const std::string others = "struct complex {}; namespace old { using c10::complex; } ";
  const std::string caster = "template <> struct Cast<std::complex> {};";
  const std::string whole = preprocessed(
      "namespace std {} namespace c10 { " + others + caster + " }", "c10::Cast<int> a;");
  CHECK(contains(lean_text(whole).value_or(""), caster));
}

TEST_CASE("what a using-declaration or a pragma names stays") {
  const std::string equal = "bool operator==(Half a, Half b);";
  const std::string literal = "namespace literals { inline int operator\"\"_if(long double); }";
  const std::string whole = preprocessed(
      "namespace std { inline namespace literals {} } namespace c10 { struct Half {}; " + equal +
          literal + " constexpr int width = 4; } namespace at { using c10::operator==; " +
          "using c10::literals::operator\"\"_if; }",
      "namespace at {} void f() {\n#pragma unroll c10::width\nfor (;;) {} }");
  const std::string lean = lean_text(whole).value_or("");
  for (const std::string& kept : {equal, literal, std::string("width = 4")})
    CHECK_MESSAGE(contains(lean, kept), kept);
}

TEST_CASE("a class that is made for other sources keeps the functions of its inner classes") {
  CHECK(stays("template <class T> struct List { struct Step { int next() { return 1; } }; };",
              "template struct c10::List<int>;"));
}

TEST_CASE("a constraint after a function's & does not take the next function along") {
  const std::string whole =
      preprocessed("struct Box { int idle() const& requires (true) { return 1; } int used(); };",
                   "int a = Box().used();");
  CHECK(contains(lean_text(whole).value_or(""), "int used();"));
}

TEST_CASE("a class loses only functions that are neither named nor virtual") {
  const std::string whole = preprocessed(
      "struct Box { int used(); int idle(); virtual int hook(); int field; Box(int); };",
      "int a = Box(1).used();");
  const std::string lean = lean_text(whole).value_or("");
  for (const char* member : {"used();", "hook();", "field;", "Box(int);"})
    CHECK(contains(lean, member));
  CHECK_FALSE(contains(lean, "idle"));
}

TEST_CASE("a class that must stay keeps what defines or overrides its virtual functions") {
  const std::string base = "struct Base { static inline int a = next(); virtual void hook(); }; ";
  CHECK(stays("inline void Base::hook() {}", "c10::Base a;", base));
  CHECK(stays("struct Box : Base { void hook() {} };", "c10::Box a;", base));
}

TEST_CASE("a project's header is not taken for glibc's") {
  const std::string function = "inline int twice(int x);";
  const std::string own = "# 1 \"/p/features.h\" 1\n# 1 \"/p/math.h\" 1\nauto a = &twice;";
  CHECK(stays(function, "using namespace c10;\n" + own));
}

TEST_CASE("what makes or runs code unnamed stays") {
  for (const char* declaration :
       {"static int number = register_type();", "static Registration first(table);",
        "int not_inline() { return 1; }", "__attribute__((constructor)) inline void start() {}",
        "template class List<int>;", "struct A { static inline int b = next(); };"})
    CHECK_MESSAGE(stays(declaration, "int a;"), declaration);
}

TEST_CASE("lean text keeps every line's number, and the pragmas of whole regions") {
  const std::string whole = preprocessed(
      "\n#pragma omp threadprivate(mine)\ninline void idle() {\n#pragma GCC diagnostic "
      "push\n#pragma unroll\nfor (;;) {}\n}",
      "int a;");
  const std::string lean = lean_text(whole).value_or("");
  CHECK(std::ranges::count(lean, '\n') == std::ranges::count(whole, '\n'));
  CHECK(contains(lean, "diagnostic push"));
  CHECK(contains(lean, "threadprivate"));
  CHECK_FALSE(contains(lean, "unroll"));
}

TEST_CASE("a text that cannot be read, or has no torch, is left alone") {
  for (const char* library : {"int a() {", "}", "char a = ';", "#define A 1", "/* open"})
    CHECK_MESSAGE(!lean_text(preprocessed(library, "")), library);
  CHECK_FALSE(lean_text("# 1 \"a.cpp\"\ninline int idle() { return 1; }\n"));
  CHECK_FALSE(lean_text("# 0 \"/t/c10/own.cpp\"\n" + preprocessed("", "")));
}

}  // namespace
}  // namespace nvccw::testing
