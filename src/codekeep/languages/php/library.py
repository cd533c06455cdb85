"""How values flow through the standard types. The notation is in `link/library_tables.py`."""

from codekeep.link.library_tables import spelled_out
from codekeep.model.language import words

# Eloquent's methods that declare a relation.
TO_ONE = "belongsTo hasOne hasOneThrough morphOne"
TO_MANY = "belongsToMany hasMany hasManyThrough morphMany morphToMany morphedByMany"
MODELS = words("Model Pivot MorphPivot User")
QUERIES = words("Builder HasOne HasMany")
FACADE_ACCESSOR = "getFacadeAccessor"
# A hidden field of a property's name and this holds the method behind the property.
BEHIND = "()"

# A collection's item is its last type argument, as in `Collection<int, Song>`.
_ITEM = "B/A"

LIBRARY = {
    "any": {
        "createMock createStub mock partialMock spy": "@X | @X",
        TO_ONE: "HasOne<@X>",
        TO_MANY: "HasMany<@X>",
    },
    "": {
        "array_filter": "X | *X",
        "array_values array_merge array_reverse array_slice array_unique": "X",
        "iterator_to_array": "array<*X>",
        "array_map": "array<!X> | *Y",
        "array_pop array_shift current end reset": "*X",
        "usort uasort": "_ | *X, *X",
        "resolve mock": "@X",
        "tap": "X | X",
        "collect": "Collection<*X>",
    },
    "ContainerInterface Container Application App": {"get make makeWith": "@X"},
    "Mockery": {"mock spy": "@X"},
    "HasOne": {"?": "A"},
    "HasMany": {"?": "Collection<A>"},
    "Collection LazyCollection": {
        "*": _ITEM,
        "each filter reject sortBy sortByDesc unique": f"S | {_ITEM}",
        "values where whereIn take slice reverse shuffle merge load keyBy": "S",
        "first last firstWhere firstOrFail find pop shift sole": f"{_ITEM} | {_ITEM}",
        "all": f"array<{_ITEM}>",
        "map": f"Collection<!X> | {_ITEM}",
        "contains every sum flatMap groupBy mapWithKeys": f"_ | {_ITEM}",
    },
}

ENUM = {"from": "S", "tryFrom": "S", "cases": "array<S>"}

_ELOQUENT = spelled_out(
    {
        "Builder": {
            "where orWhere when unless tap": "S | S",
            """with withCount withSum withExists without withTrashed onlyTrashed withPivot using as
            withTimestamps withDefault withoutGlobalScope withoutGlobalScopes has doesntHave select
            addSelect selectRaw selectSub distinct join leftJoin rightJoin joinSub leftJoinSub
            groupBy having havingRaw orderBy orderByDesc orderByRaw orderByPivot reorder latest
            oldest inRandomOrder limit offset skip take lockForUpdate latestOfMany clone""": "S",
            """find findOr findOrFail findOrNew first firstOr firstOrFail firstOrNew firstOrCreate
            firstWhere sole create forceCreate make updateOrCreate createOrFirst""": "A",
            "get all findMany cursor lazy lazyById paginate simplePaginate": "Collection<A>",
            "each eachById": "_ | A",
            "chunk chunkById": "_ | Collection<A>",
        },
        "Factory": {
            "for has hasAttached state sequence recycle": "S",
            "create createOne createQuietly make makeOne": "A",
            "createMany": "Collection<A>",
        },
    }
)
QUERY, FACTORY = _ELOQUENT["Builder"], _ELOQUENT["Factory"]
