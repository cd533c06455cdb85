"""The words of C and C++, and the C standard library."""

from codekeep.model.language import words

BUILTINS = words(
    """abort abs access assert atoi calloc clock close exit fclose fflush fgets fopen fprintf fputs
    fread free fseek fwrite getenv getopt gettimeofday ioctl isalpha isdigit isspace log malloc
    memchr memcmp memcpy memmove memset mkdir open perror pipe poll printf putchar puts qsort rand
    read realloc remove rename select sleep snprintf sprintf sscanf stat strcat strchr strcmp
    strcpy strdup strerror strlen strncmp strncpy strrchr strstr strtol strtoul time tolower
    toupper unlink usleep vfprintf vsnprintf wait write std isinf isnan va_start va_end fileno"""
)

KEYWORDS = words(
    """if else for while do switch case return sizeof typeof __typeof__ __typeof defined asm __asm__
    volatile __volatile__ __attribute__ alignof _Alignof __alignof__ decltype static extern inline
    const struct union enum class void char short int long float double signed unsigned bool typedef
    goto break continue register constexpr virtual explicit friend template typename new delete
    throw operator namespace using public private protected noexcept override final mutable auto
    co_return co_await co_yield __VA_ARGS__ __inline__ __inline thread_local _Noreturn consteval
    constinit catch alignas _Alignas static_assert _Static_assert _Generic"""
)
