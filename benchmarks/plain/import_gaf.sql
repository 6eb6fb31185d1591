-- One row per row of a GAF, with its 17 columns as text.
create table goa_{year} as
from read_csv($path, delim = '\t', quote = '', header = false, skip = $skip, auto_detect = false, columns = {{
    db: 'text', protein: 'text', symbol: 'text', qualifier: 'text', term: 'text', reference: 'text',
    evidence: 'text', with_from: 'text', aspect: 'text', name: 'text', synonyms: 'text', type: 'text',
    taxon: 'text', date: 'text', assigned_by: 'text', extension: 'text', isoform: 'text'
}})
