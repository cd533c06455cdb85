import pytest

PROPS = "export type Props = {\n  onPay: () => void;\n  label: string;\n};\n"
PLAIN = """import { Props } from "./props";
export function Pay({ onPay, label }: Props) {
  const handlers = { onPay };
  show(label);
  [1].map((onPay) => onPay);
  return () => onPay();
}
export function Other({ onPay }: { onPay: number }) {
  return onPay;
}
export function Aliased({ onPay: pay }: Props) {
  return pay;
}
"""
VUE = """<template>
  <a @click="onPay">{{ label }}</a>
</template>
<script setup lang="ts">
import { Props } from "./props";
const { onPay, label } = defineProps<Props>();
</script>
"""


@pytest.mark.parametrize(
    ("path", "source", "lines"), [("pay.ts", PLAIN, [2, 3, 6, 11]), ("Pay.vue", VUE, [2, 6])]
)
def test_a_variable_named_after_a_lost_member_is_broken_where_it_is_used(repo, path, source, lines):
    repo.commit({"props.ts": PROPS, path: source}).edit("props.ts", "onPay", "onPaid")
    assert set(repo.broken()) == {f"{path}:{line}" for line in lines}
    assert "takes `onPay` from it" in repo.text()


def test_a_pattern_that_keeps_the_old_name_mends_its_uses(repo):
    source = PLAIN.partition("export function Other")[0]
    repo.commit({"props.ts": PROPS, "pay.ts": source}).edit("props.ts", "onPay", "onPaid")
    assert repo.edit("pay.ts", "{ onPay, label }", "{ onPaid: onPay, label }").broken() == []
