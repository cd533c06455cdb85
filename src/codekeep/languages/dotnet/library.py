"""What C# code takes from .NET: test frameworks and the standard library."""

from codekeep.model.vocabulary import Trait

_TESTS = "Fact Theory Test TestCase TestCaseSource TestMethod DataTestMethod"
_FIXTURES = """SetUp TearDown OneTimeSetUp OneTimeTearDown TestInitialize TestCleanup
    ClassInitialize ClassCleanup AssemblyInitialize AssemblyCleanup"""

MODIFIERS = {
    "static": Trait.STATIC,
    "partial": Trait.PARTIAL,
    "override": Trait.OVERRIDE,
    "file": Trait.FILE_LOCAL,
    **dict.fromkeys(("public", "protected"), Trait.EXPORTED),
    **dict.fromkeys(_TESTS.split(), Trait.TEST),
    **dict.fromkeys(_FIXTURES.split(), Trait.FIXTURE),
}

KEYWORDS = {
    "String": "string",
    "object": "Object",
    "Int32": "int",
    "Int64": "long",
    "Boolean": "bool",
    "Double": "double",
}

_LISTS = "[] List IList IReadOnlyList Collection ObservableCollection ImmutableArray ImmutableList"
_OTHERS = """ICollection IReadOnlyCollection HashSet ISet SortedSet Queue Stack LinkedList
    ConcurrentBag ConcurrentQueue IOrderedEnumerable ImmutableHashSet IGrouping"""
_QUERIES = "IQueryable IOrderedQueryable IIncludableQueryable DbSet"
_CONTROLLERS = "Controller ControllerBase PageModel ViewComponent RazorPageBase"
# The properties that a class gets from a base in ASP.NET, and their types.
INHERITED = {
    "User": "ClaimsPrincipal",
    "HttpContext": "HttpContext",
    "Request": "HttpRequest",
    "Response": "HttpResponse",
    "ModelState": "ModelStateDictionary",
    "Url": "IUrlHelper",
    "Context": "HubCallerContext",
}
_MAPS = """Dictionary IDictionary IReadOnlyDictionary ConcurrentDictionary SortedDictionary
    ImmutableDictionary"""
GENERIC_TYPES = frozenset(f"{_LISTS} {_OTHERS} {_MAPS} IEnumerable Task Lazy".split())

LIBRARY = {
    "any": {"ToString": "string", "Equals": "bool", "GetHashCode": "int", "GetType": "Type"},
    f"{_LISTS} {_OTHERS} {_QUERIES} {_MAPS} IEnumerable IAsyncEnumerable Span ReadOnlySpan": {
        "First FirstOrDefault Last LastOrDefault Single SingleOrDefault": "*S | *S",
        "Find FindLast MinBy MaxBy": "*S | *S",
        "ElementAt Peek Pop Dequeue": "*S",
        "FirstAsync FirstOrDefaultAsync SingleAsync SingleOrDefaultAsync": "Task<*S> | *S",
        "Where OrderBy OrderByDescending ThenBy ThenByDescending": "IEnumerable<*S> | *S",
        "Skip Take SkipWhile TakeWhile Distinct DistinctBy Reverse": "IEnumerable<*S> | *S",
        "Concat Append Prepend Union Except Intersect AsEnumerable": "IEnumerable<*S>",
        "AsQueryable": "IQueryable<*S>",
        "FindAll GetRange Slice AsSpan AsReadOnly": "S | *S",
        "Sort": "_ | *S, *S",
        "Aggregate": "!L | _, *S",
        "Order DefaultIfEmpty TakeLast SkipLast": "IEnumerable<*S>",
        "Select ConvertAll": "IEnumerable<!X> | *S",
        "SelectMany": "IEnumerable<*!X> | *S",
        "GroupBy": "IEnumerable<IGrouping<!X,*S>> | *S",
        "Join": "IEnumerable<!L> | _ | *S | *X | *S, *X",
        "Zip": "IEnumerable<!Y/tuple<*S,*X>> | *S, *X",
        "OfType Cast": "IEnumerable<T>",
        "Any All TrueForAll Exists ForEach RemoveAll": "bool | *S",
        "Count Sum FindIndex": "int | *S",
        "Min Max Average": "!X | *S",
        "ToDictionary": "Dictionary<!X,!Y/*S> | *S",
        "ToList ToHashSet ToImmutableList": "List<*S>",
        "ToListAsync": "Task<List<*S>>",
        "ToArray ToImmutableArray": "[]<*S>",
        "=Length": "int",
    },
    "IGrouping": {"*": "B", "=Key": "A"},
    _QUERIES: {
        "Where OrderBy OrderByDescending ThenBy ThenByDescending": "IQueryable<*S> | *S",
        "Skip Take Distinct DistinctBy Reverse Concat Union Except": "IQueryable<*S> | *S",
        "AsNoTracking AsTracking AsSplitQuery AsSingleQuery TagWith": "IQueryable<*S>",
        "IgnoreQueryFilters DefaultIfEmpty FromSql FromSqlRaw": "IQueryable<*S>",
        "Include": "IIncludableQueryable<*S,!X> | *S",
        "ThenInclude": "IIncludableQueryable<*S,!X> | *B/B",
        "Select": "IQueryable<!X> | *S",
        "SelectMany": "IQueryable<*!X> | *S",
        "GroupBy": "IQueryable<IGrouping<!X,*S>> | *S",
        "Join": "IQueryable<!L> | _ | *S | *X | *S, *X",
        "GroupJoin": "IQueryable<!L> | _ | *S | *X | *S, IEnumerable<*X>",
        "OfType Cast ProjectTo": "IQueryable<T>",
        "FindAsync LastAsync LastOrDefaultAsync": "Task<*S> | *S",
        "AnyAsync AllAsync CountAsync SumAsync MaxAsync MinAsync AverageAsync": "Task<_> | *S",
        "ToArrayAsync": "Task<[]<*S>>",
        "ToDictionaryAsync": "Task<Dictionary<!X,!Y/*S>> | *S",
    },
    "DbContext IdentityDbContext": {"Set": "DbSet<T>"},
    "ModelBuilder": {"Entity": "EntityTypeBuilder<T> | EntityTypeBuilder<T>"},
    "EntityTypeBuilder": {
        "Property HasKey HasIndex OwnsOne Ignore HasQueryFilter": "_ | A",
        "HasOne": "ReferenceNavigationBuilder<A,!X/T> | A",
        "HasMany": "CollectionNavigationBuilder<A,*!X/T> | A",
    },
    "ReferenceNavigationBuilder": {
        "WithMany": "ReferenceCollectionBuilder<B,A> | B",
        "WithOne": "_ | B",
    },
    "CollectionNavigationBuilder": {
        "WithOne": "ReferenceCollectionBuilder<A,B> | B",
        "WithMany": "_ | B",
    },
    "ReferenceCollectionBuilder": {"HasForeignKey": "S | B", "HasPrincipalKey": "S | A"},
    "UserManager": {"FindByIdAsync FindByNameAsync FindByEmailAsync GetUserAsync": "Task<A>"},
    "AbstractValidator": {"RuleFor RuleForEach": "_ | A"},
    "IMapper": {"Map": "U/T"},
    "Profile": {"CreateMap": "IMappingExpression<T,U>"},
    "IMappingExpression": {
        "ForMember ForPath": "S | B | IMemberConfigurationExpression<A,B>",
        "AfterMap BeforeMap ConvertUsing ConstructUsing": "S | A, B",
        "ReverseMap": "IMappingExpression<B,A>",
    },
    "IMemberConfigurationExpression": {"MapFrom Condition PreCondition": "_ | A, B"},
    f"{_CONTROLLERS} HttpContext HubCallerContext Hub": {
        "=" + name: held for name, held in INHERITED.items()
    },
    "RazorPage": {"=Model": "A", "=Html": "IHtmlHelper<A>"},
    "IHtmlHelper": {
        "DisplayFor EditorFor LabelFor HiddenFor TextBoxFor TextAreaFor CheckBoxFor": "_ | A",
        "DropDownListFor PasswordFor ValidationMessageFor": "_ | A",
        "DisplayNameFor": "_ | *A/A",
    },
    "IHttpContextAccessor HttpRequest HttpResponse": {"=HttpContext": "HttpContext"},
    _MAPS: {
        "*": "tuple<A,B>",
        "GetValueOrDefault GetOrAdd": "B | A",
        "=Keys": "IEnumerable<A>",
        "=Values": "IEnumerable<B>",
    },
    "KeyValuePair tuple": {"=Key =Item1": "A", "=Value =Item2": "B"},
    "IEnumerator": {"=Current": "A"},
    "Task ValueTask": {
        "? =Result GetResult": "A",
        "ConfigureAwait GetAwaiter AsTask": "S",
        "FromResult": "Task<X>",
        "Run": "Task<?!X>",
    },
    "Lazy Nullable AsyncLocal ThreadLocal IOptions IOptionsSnapshot": {"=Value": "A"},
    "Mock": {"=Object": "A", "Setup Verify": "_ | A"},
    "fn": {"Invoke": "A"},
    "IServiceProvider": {
        "GetService GetRequiredService": "T",
        "GetServices": "IEnumerable<T>",
        "CreateScope": "IServiceScope",
    },
    "ServiceCollection IServiceCollection": {
        "BuildServiceProvider": "IServiceProvider",
        "AddSingleton AddScoped AddTransient": "S",
    },
    "WebApplication": {"CreateBuilder": "WebApplicationBuilder", "=Services": "IServiceProvider"},
    "WebApplicationBuilder HostApplicationBuilder IHostApplicationBuilder": {
        "=Services": "IServiceCollection",
        "=Configuration": "IConfiguration",
        "Build": "WebApplication",
    },
    "IServiceScope": {"=ServiceProvider": "IServiceProvider"},
    "Directory": {"GetFiles GetDirectories EnumerateFiles EnumerateDirectories": "[]<string>"},
    "Path": {"Combine Join GetFileName GetFileNameWithoutExtension GetExtension": "string"},
    "DateTime": {"=Now =UtcNow =Today =Date AddDays AddHours AddMinutes AddSeconds": "DateTime"},
    "Activator JsonSerializer Substitute": {"CreateInstance Deserialize For": "T"},
    "Assert": {"IsType IsAssignableFrom Throws": "T", "Single": "*X"},
    "string": {
        "Substring Trim TrimStart TrimEnd ToLower ToUpper Replace Format Join Concat": "string",
        "ToLowerInvariant ToUpperInvariant =Empty": "string",
        "=Length IndexOf LastIndexOf": "int",
        "StartsWith EndsWith Contains IsNullOrEmpty IsNullOrWhiteSpace": "bool",
        "Split": "[]<string>",
        "* []": "char",
    },
    "Type Assembly MemberInfo MethodInfo FieldInfo PropertyInfo EventInfo ParameterInfo": {
        "=DeclaringType =BaseType =ReturnType =FieldType =PropertyType =ParameterType": "Type",
        "=EventHandlerType GetElementType GetGenericTypeDefinition": "Type",
        "MakeGenericType MakeArrayType MakeByRefType": "Type",
        "GetGenericArguments GetInterfaces GetTypes GetTypeArray": "[]<Type>",
        "GetMethod GetGetMethod GetSetMethod MakeGenericMethod": "MethodInfo",
        "GetMethods": "[]<MethodInfo>",
        "GetField": "FieldInfo",
        "GetFields": "[]<FieldInfo>",
        "GetProperty": "PropertyInfo",
        "GetProperties": "[]<PropertyInfo>",
        "GetParameters GetIndexParameters": "[]<ParameterInfo>",
        "=Name =FullName =Namespace": "string",
        "=Assembly": "Assembly",
    },
    "Encoding": {
        "=UTF8 =ASCII =Unicode GetEncoding": "Encoding",
        "GetBytes": "[]<byte>",
        "GetString": "string",
    },
    "Convert BitConverter": {
        "ToInt32": "int",
        "ToInt64": "long",
        "ToDouble": "double",
        "ToBoolean": "bool",
        "ToBase64String": "string",
        "GetBytes FromBase64String": "[]<byte>",
    },
    "Enum": {"GetValues": "[]<T>", "Parse": "T"},
    "IntPtr": {"=Zero": "IntPtr"},
    "Math": {"Min Max Abs Clamp": "X"},
    "Enumerable": {"Empty": "IEnumerable<T>", "Repeat": "IEnumerable<X>"},
    "Exception": {"=Message =StackTrace": "string", "=InnerException": "Exception"},
    "DirectoryInfo IDirectoryInfo FileInfo IFileInfo": {
        "GetFiles EnumerateFiles": "IEnumerable<FileInfo>",
        "GetDirectories EnumerateDirectories": "IEnumerable<DirectoryInfo>",
        "=Name =FullName =Extension": "string",
    },
    "StringBuilder": {"Append AppendLine AppendFormat Insert": "S"},
}

_SEQUENCE = "ICollection IReadOnlyCollection IEnumerable"

CONVERSIONS = {
    "byte": "short int long float double decimal",
    "short": "int long float double decimal",
    "char": "int long float double decimal",
    "int": "long float double decimal",
    "long": "float double decimal",
    "float": "double",
    "string": "ReadOnlySpan IEnumerable",
    **dict.fromkeys(("double", "decimal", "bool", "Type", "Object", "IEnumerable"), ""),
    **dict.fromkeys(_LISTS.split(), f"IList IReadOnlyList {_SEQUENCE} ReadOnlySpan"),
    **dict.fromkeys(_OTHERS.split(), f"ISet {_SEQUENCE}"),
    **dict.fromkeys(_QUERIES.split(), "IQueryable IEnumerable"),
    **dict.fromkeys(_MAPS.split(), f"IDictionary IReadOnlyDictionary {_SEQUENCE}"),
    **dict.fromkeys(("StringWriter", "StreamWriter"), "TextWriter"),
    **dict.fromkeys(("FieldInfo", "PropertyInfo", "EventInfo"), "MemberInfo"),
    **dict.fromkeys(("MethodInfo", "ConstructorInfo"), "MethodBase MemberInfo"),
    "ServiceCollection": "IServiceCollection",
    "ServiceProvider": "IServiceProvider",
    "WebApplication": "IApplicationBuilder IEndpointRouteBuilder IHost",
    **dict.fromkeys(("MemoryStream", "FileStream"), "Stream"),
}
