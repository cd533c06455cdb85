"""How values flow through the standard types. The notation is in `link/library_tables.py`."""

from codekeep.model.language import words

RELATION, VIEW = "ActiveRecord::Relation", "ActionView::Base"

_MINITEST = "Minitest::Test Minitest::Assertions"
_RAILS_TEST = f"ActiveSupport::TestCase {_MINITEST}"
# Outside classes that are known by their full names, each with the ancestors that projects reopen.
ANCESTORS = {
    "Minitest::Test": "Minitest::Assertions",
    "Minitest::Spec": _MINITEST,
    "Test::Unit::TestCase": "Test::Unit::Assertions",
    "ActiveSupport::TestCase": _MINITEST,
    "ActionController::TestCase": _RAILS_TEST,
    "ActionDispatch::IntegrationTest": _RAILS_TEST,
    "ActionDispatch::SystemTestCase": _RAILS_TEST,
    "ActionMailer::TestCase": _RAILS_TEST,
    "ActionView::TestCase": _RAILS_TEST,
    "ActiveJob::TestCase": _RAILS_TEST,
    "ActionController::Base": "ActionController::ConditionalGet ActionController::Rendering",
    "ActionMailer::Base": "",
    "ActiveRecord::Base": "",
}
# A part of an application may be indexed without its own base classes.
MODELS = words("ActiveRecord::Base ApplicationRecord")
MAILERS = words("ActionMailer::Base ApplicationMailer")
TESTS = frozenset(name for name, above in ANCESTORS.items() if "Minitest::Test" in above)

LIBRARY = {
    "": {"expect is_expected allow receive": "Expectation"},
    "any": {
        "tap": "S | S",
        "then yield_self": "!X | S",
        "dup clone freeze itself presence reload": "S",
        "to_s inspect": "String",
        "nil? is_a? kind_of? respond_to? frozen? equal?": "Boolean",
    },
    f"Array Set {RELATION}": {
        "each each_with_index reverse_each select filter reject sort_by": "S | A",
        "compact flatten reverse sort take drop uniq to_a": "S",
        "first last find detect min_by max_by pop shift sample": "A | A",
        "map collect filter_map": "Array<!X> | A",
        "any? all? none? count sum flat_map group_by each_with_object index_by": "_ | A",
    },
    RELATION: {
        "all where not or and order reorder limit offset distinct group having joins": "S",
        "left_joins left_outer_joins includes preload eager_load references merge none": "S",
        "unscoped unscope rewhere lock readonly reverse_order create_with excluding": "S",
        "page per per_page paginate": "S",
        "find_by find_by! find_sole_by take take! first! last! second third sole": "A",
        "new build create create! find_or_create_by find_or_create_by!": "A | A",
        "find_or_initialize_by create_or_find_by first_or_create first_or_initialize": "A | A",
        "find_each": "S | A",
        "in_batches find_in_batches": "S | S",
    },
}
