"""What the graph leaves out of its facts and signatures comes back when they are read."""

import apsw

from codekeep.indexing.update import Update
from codekeep.store.lookup import Lookup
from codekeep.store.packed_facts import PackedFacts, pack
from codekeep.store.writer import FileEntry
from codekeep.workers.extractor import extract

LATE = 'def a(a, aa="a"):\n    """About a."""\n    return b(a)\n'
EARLY = "from flask import Flask\napp = Flask()\n@app.route('/b')\ndef b(x: int = 1):\n    a(x)\n"


def test_facts_come_back_as_they_were_extracted():
    connection = apsw.Connection(":memory:")
    Update.create(connection, "project")
    # The symbols that an edit puts first take the later slots.
    for source in ("", LATE, EARLY + LATE, EARLY):
        update, facts = Update(connection), extract("m.py", source.encode())
        update.put(FileEntry("m.py", b"", len(source), 0), PackedFacts(pack(facts)))
        update.link(lambda done, total: None, lambda: None)
        lookup = Lookup(connection)
        assert lookup.whole_facts(lookup.parsed_file("m.py")) == facts
