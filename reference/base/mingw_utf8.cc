// With MinGW's g++ 12.2 a path gives its string in UTF-8, but reads one byte by byte, through
// std::codecvt<wchar_t, char>::do_in. The linker's --wrap puts this function in that one's place.
#include <codecvt>
#include <locale>

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" std::codecvt_base::result __thiscall
__wrap__ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_(const void* /*facet*/, std::mbstate_t& state,
                                                       const char* from, const char* from_end,
                                                       const char*& from_next, wchar_t* to,
                                                       wchar_t* to_end, wchar_t*& to_next) {
  return std::codecvt_utf8_utf16<wchar_t>().in(state, from, from_end, from_next, to, to_end,
                                               to_next);
}
// NOLINTEND(bugprone-reserved-identifier)
