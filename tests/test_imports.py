"""The package has no import cycles, not even through an import inside a function."""

from graphlib import TopologicalSorter

import grimp


def imports_of(package, **options):
    graph = grimp.build_graph("cobsmith", cache_dir=None, **options)
    modules = graph.find_descendants(package)
    return {module: graph.find_modules_directly_imported_by(module) for module in modules}


def assert_no_cycle(imports):
    """Sorting raises a CycleError that names the modules of a cycle."""
    assert "cobsmith.addon.addon" in list(TopologicalSorter(imports).static_order())


def test_no_module_imports_itself_through_others():
    assert_no_cycle(imports_of("cobsmith", exclude_type_checking_imports=True))


def test_the_model_has_one_reference_back_even_counting_annotations():
    imports = imports_of("cobsmith.addon")
    imports["cobsmith.addon.agent"].remove("cobsmith.addon.addon")  # The type of `Agent.addon`.
    assert_no_cycle(imports)
