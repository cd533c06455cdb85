"""Code that names a method with no edge to it: `alias_method :[]=, :store_checked`.

Reading files is slow, so only the first few names that a search meets are sought.
"""

from collections.abc import Iterator

from codekeep.analysis.mentions import NameInText, Subject
from codekeep.languages.file_kinds import is_code
from codekeep.project.sources import Sources
from codekeep.store.graph import Graph, Node
from codekeep.store.ids import file_node
from codekeep.text.occurrences import Setting
from codekeep.text.stems import parts_of

_NAMES = 20
_FILES_OF_A_NAME = 20


class MentionLeads:
    def __init__(self, graph: Graph, sources: Sources) -> None:
        self._graph, self._sources = graph, sources
        self._names_left = _NAMES

    def naming(self, method: Node) -> Iterator[tuple[int, int]]:
        """Each symbol and line. A name of one word, such as `get`, would mostly be another's."""
        if not self._names_left or len(parts_of(method.name.encode())) < 2:
            return
        self._names_left -= 1
        text = NameInText(self._graph, self._sources, Subject.of(method))
        if len(text.files) > _FILES_OF_A_NAME:
            return
        for mention in text.mentions(()).found:
            file = self._graph.file(mention.path)
            if file and mention.setting is Setting.CODE and is_code(file.language):
                holder = self._graph.enclosing(file.id, mention.line)
                # At the top of a file, it is most often an import.
                if holder and holder.id != file_node(file.id):
                    yield holder.id, mention.line
