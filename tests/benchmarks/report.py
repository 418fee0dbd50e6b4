from time import perf_counter


def table(header, rows):
    """Print a Markdown table."""
    for cells in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, cells)), "|")
    print(flush=True)


def fastest(work, repeats=3):
    """The seconds that `work` takes, at best."""
    times = []
    for _ in range(repeats):
        began = perf_counter()
        work()
        times.append(perf_counter() - began)
    return min(times)


def milliseconds(seconds):
    return f"{1000 * seconds:,.0f} ms"
