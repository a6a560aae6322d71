name: The checker game
source: Lithuanian Olympiad in Informatics, 1999
validation: custom
validator_flags: case_sensitive --strict -n 5 -h
