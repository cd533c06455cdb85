"""Templates as people save them: half written, deeply nested, or not templates at all."""

import random
from pathlib import Path

import pytest

from codekeep.store.packed_facts import pack
from codekeep.workers.extractor import extract
from codekeep.workers.validation import decode_facts

FIXTURES = Path(__file__).parents[1] / "link" / "fixtures"
TEMPLATES = [
    "vue-setup/src/Cart.vue",
    "vue-options/Shelf.vue",
    "svelte-components/Shelf.svelte",
    "angular-templates/views/page.html",
    "angular-templates/parts.ts",
    "typescript-members/actions.ts",
    "typescript-stores/stores.ts",
    "typescript-react/page.tsx",
]


@pytest.mark.parametrize("path", TEMPLATES)
def test_a_file_with_a_part_cut_out_gives_sound_facts_on_its_own_lines(path):
    whole, rng = (FIXTURES / path).read_bytes(), random.Random(path)
    for _ in range(40):
        start = rng.randrange(len(whole))
        source = whole[:start] + whole[start + rng.choice([1, 3, 20, len(whole)]) :]
        facts = decode_facts(pack(extract(path, source))).facts
        lines = [site[3] for site in facts.sites] + [each.end_line for each in facts.symbols]
        assert max(lines) <= source.count(b"\n") + 1, source


@pytest.mark.parametrize(
    ("path", "opening", "call"),
    [("A.vue", "<template>", '<b @click="save()">'), ("a.component.html", "", '<b (x)="save()">')],
)
def test_elements_that_are_never_closed_keep_their_calls(path, opening, call):
    facts = extract(path, (opening + f"{call}\n" * 1500).encode())
    assert len({line for *_, line in facts.sites}) == 1500


def test_a_servers_template_is_not_taken_for_angulars():
    facts = extract("page.html", b'<p title="a (b)">{{ user.name }} {% if x %}[1]{% endif %}</p>')
    assert facts.sites == []
