"""Ruby's habits."""

import re

from codekeep.model.conventions import (
    USUAL_HOOKS,
    Conventions,
    Manifest,
    RunnableTest,
    RunnerWords,
    lower_forms,
)
from codekeep.model.language import words


def _rspec(test: RunnableTest) -> RunnerWords:
    """`spec/pool_spec.rb:12`"""
    return RunnerWords((f"{test.file}:{test.line}" if test.name else test.file,))


def _gemfile(text: str) -> Manifest:
    return Manifest(re.findall(r"""(?m)^[ \t]*gem[ (]+['"]([\w-]+)""", text), is_application=True)


def _gemspec(text: str) -> Manifest:
    return Manifest(re.findall(r"""_dependency[ (]+['"]([\w-]+)""", text), is_application=False)


_STACK = """Rails Sinatra Hanami Grape Jekyll Sidekiq Resque GraphQL Hotwire=turbo-rails
    Phlex=phlex-rails PostgreSQL=pg MySQL=mysql2 SQLite=sqlite3 MongoDB=mongoid Redis
    Elasticsearch RSpec RSpec=rspec-rails"""
# What Ruby and Rails look for, whether or not it is private.
_HOOKS = (
    r"|(?:to|as|after|around|before|marshal|initialize|const|method|singleton)_"
    r"|(?:perform|prepended|deconstruct\w*|encode_with|init_with|_dump|_load|succ)$"
)

CONVENTIONS = {
    "ruby": Conventions(
        select_test=_rspec,
        runners={"rspec": _rspec},
        runs_test_files=True,
        shared_group=r"""\bshared_(?:examples(?:_for)?|context)[ (]+['":]?(?P<title>[^'"]+?)"""
        r"""(?:['",)]| do\b)""",
        group_borrowers=words(
            "it_behaves_like it_should_behave_like include_examples include_context"
        ),
        build_scripts=r"Gemfile|Rakefile|[^/]*\.gemspec",
        program_files=("config.ru", "bin/rails"),
        read_manifests={"Gemfile": _gemfile, "*.gemspec": _gemspec},
        stack=_STACK,
        hooks=USUAL_HOOKS + _HOOKS,
        reopens_classes=True,
        has_main_guards=True,
        reaches_as=lambda name: [name.replace("_", "-")],  # `get "about-us"`
        protocols=words(
            """to_s to_str to_a to_h to_proc inspect each call hash eql? == <=> method_missing
            respond_to_missing? included extended inherited coerce"""
        ),
        record_bases=words("ActiveRecord.Base ApplicationRecord Sequel.Model"),
        record_hooks=r"(?:to|as|after|around|before|cache|default|serializable|table|validate)_"
        r"|(?:readonly|persisted|new_record)\?|validate$|\w+_attributes=",
        renamings=lower_forms,  # `has_many :line_items`, `validates :url, full_url: true`
        type_test=r"\bis_a\?[ (]",
        loads_by_name=True,
        checks_types=False,
        nameless_frames="<main>",
    )
}
