# Every setting, with its default. Give a file like this one to any command as --config FILE.

## Reading files
# Field that holds the id; by default found by its usual names.
id_field: null
# Fields that hold the text; by default found by their usual names.
text_field: []
# Field that holds the title, which is never filtered.
title_field: null
# Encoding of the files; by default detected.
encoding: null
# Read the text fields as HTML; by default detected.
html: null
# The array inside a JSON object, or the sheet of a workbook, to read.
records: null
# Globs of the only files to read in a folder.
include: []
# Globs of files to leave out of a folder.
exclude: []
# CSS selectors of the only parts of pages to read.
select: []
# CSS selectors of parts of pages to leave out.
drop: []

## Making terms
# How text becomes terms.
analyzer: unicode
# Words that the japanese analyzer keeps.
parts_of_speech: all

## Finding templates
# templates, or a baseline: katz-paper, df-cutoff, residual-idf, shingles, lines.
method: templates
# Fewest documents that make a template; by default 5 to 10, by size.
min_documents: null
# Part of the terms flagged by the per-term tests that may be chance.
false_discovery_rate: 0.01
# Most documents for the per-term tests and the baselines.
sample: 50000
# Most tokens for those, which bounds the memory that they take.
sample_tokens: 5000000

## Filtering
# Words that are never filtered.
protect: []
# Words that are filtered wherever they stand.
add: []
# Templates to leave in the text, by quotation or name.
disable: []
# Shared content to cut all the same, by quotation or name.
enable: []

## The stoplist
# Least part of a term's occurrences that is template, for the stoplist.
min_share: 0.95
# Largest part of the documents with a real use of a stoplist term.
max_real_use: 0.01

## The baselines
# katz-paper: the words to judge; by default all of them.
terms: []
# df-cutoff: flag terms in more than this part of the documents.
max_df: 0.4
# shingles: terms in a run.
shingle_length: 6
