def pytest_terminal_summary(terminalreporter):
    reports = terminalreporter.stats.get("passed", [])
    bare = [value for one in reports for name, value in one.user_properties if name == "works_bare"]
    if not bare:
        return
    terminalreporter.write_line(
        f"{len(bare)} pairs work through nvccw; {bare.count(False)} of them fail under bare nvcc"
    )
