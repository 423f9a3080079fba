import ast
import graphlib
from pathlib import Path

import grimp

import kinegest_app


def test_no_files_import_each_other_in_a_circle():
    """Imports inside functions and for type checking count too."""
    graph = grimp.build_graph("kinegest", "kinegest_app", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "kinegest.session.stream" in imports["kinegest.session.session"]
    graphlib.TopologicalSorter(imports).prepare()


def test_the_app_uses_the_sessions_front_door():
    found = [
        f"{path.name}:{node.lineno}"
        for path in Path(kinegest_app.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load)
        if node.attr in ("switchboard", "dispatcher", "tracker")
        or (node.attr == "stream" and "workspace" in ast.unparse(node.value))
    ]
    assert found == []
