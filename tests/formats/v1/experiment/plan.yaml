systems:
- name: keep
  templates: keep
  b: 0.75
  k1: 1.2
- name: demote
  templates: demote
  b: 0.75
  k1: 1.2
- name: hide
  templates: hide
  b: 0.75
  k1: 1.2
- name: stoplist
  templates: stoplist
  b: 0.75
  k1: 1.2
- name: katz-paper
  templates: demote
  b: 0.75
  k1: 1.2
  method: katz-paper
- name: df-cutoff
  templates: demote
  b: 0.75
  k1: 1.2
  method: df-cutoff
- name: residual-idf
  templates: demote
  b: 0.75
  k1: 1.2
  method: residual-idf
- name: shingles
  templates: demote
  b: 0.75
  k1: 1.2
  method: shingles
measures:
- nDCG@10
- AP
- R@100
depth: 10
leave_out_own: false
