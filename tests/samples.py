"""Invented transcripts, and the means to save them as files."""

import csv
import io

import docx
import openpyxl

EPISODE = (
    "Last Friday I cycled to the harbour in Bristol. The air smelled of tar, and I felt nervous. "
    "A man in a red coat waved at me, and we walked onto the boat."
)
HABITS = (
    "I have always liked boats. My family is from the coast, and we usually sail every summer. "
    "Sailing is an expensive hobby. My brother is a very good swimmer."
)
GERMAN = "Letzten Freitag bin ich mit dem Rad zum Hafen gefahren, und es hat nach Teer gerochen."


def as_csv(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def from_csv(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def word(*paragraphs):
    document = docx.Document()
    for text in paragraphs:
        document.add_paragraph(text)
    return document
