"""An alias repeats a part of a YAML file, so a small file can stand for a huge one."""

import yaml

from lawbench_core.errors import InputError

MAX_EXPANDED = 10_000_000  # characters


def check_expansion(root: yaml.Node, name: str) -> None:
    sizes: dict[int, int] = {}

    def size(node: yaml.Node) -> int:
        if id(node) not in sizes:
            sizes[id(node)] = MAX_EXPANDED + 1  # for a part that holds itself
            if isinstance(node, yaml.ScalarNode):
                sizes[id(node)] = len(node.value) + 1
            else:
                pairs = isinstance(node, yaml.MappingNode)
                members = (member for pair in node.value for member in pair) if pairs else node.value
                sizes[id(node)] = min(1 + sum(map(size, members)), MAX_EXPANDED + 1)
        return sizes[id(node)]

    if size(root) > MAX_EXPANDED:
        raise InputError("tables.expands_too_large", file=name, limit=MAX_EXPANDED)
