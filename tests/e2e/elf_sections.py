"""Reads an x86-64 object, since objdump takes minutes over one with a section for each function."""

import struct
from collections import namedtuple

Header = namedtuple("Header", "name kind flags address offset size link info alignment entry_size")
SYMBOLS, RELOCATIONS, ZEROS = 2, 4, 8


def sections(file):
    """For each section's name: its bytes, and the names that it refers to in their order."""
    data = file.read_bytes()
    (table,) = struct.unpack_from("<Q", data, 40)
    count, names = struct.unpack_from("<HH", data, 60)
    assert count, "too many sections for one object"
    listed = struct.iter_unpack("<IIQQQQIIQQ", data[table : table + 64 * count])
    headers = [Header(*fields) for fields in listed]

    def content(header):
        if header.kind == ZEROS:
            return bytes(header.size)
        return data[header.offset : header.offset + header.size]

    def text(strings, at):
        start = headers[strings].offset + at
        return data[start : data.index(0, start)].decode()

    (symbol_table,) = (header for header in headers if header.kind == SYMBOLS)
    # A static function is named by its symbol or by its section, as the assembler sees fit.
    symbols = [
        text(symbol_table.link, name) or text(names, headers[section].name).removeprefix(".text.")
        for name, _, _, section, _, _ in struct.iter_unpack("<IBBHQQ", content(symbol_table))
    ]
    targets = {
        header.info: [
            symbols[info >> 32] for _, info, _ in struct.iter_unpack("<QQq", content(header))
        ]
        for header in headers
        if header.kind == RELOCATIONS
    }
    return {
        text(names, header.name): (content(header), targets.get(number, []))
        for number, header in enumerate(headers)
        if header.kind != RELOCATIONS
    }
