"""Short lists of cue words that no vocabulary supplies."""

from biodata.document import HUMAN

OTHER_ORGANISM, VIRUS = "other", "virus"

# The formulas learn one weight for each of these organisms, and one for all the rest.
ORGANISMS = {
    HUMAN: "human", 10090: "mouse", 10116: "rat", 10114: "rat", 4932: "yeast", 4896: "yeast",
    559292: "yeast", 7227: "fly", 7215: "fly", 6239: "worm", 7955: "fish", 8355: "frog",
    3701: "plant", 3702: "plant", 562: "bacterium",
}  # fmt: skip

TAXON_CUES = {
    "bovine": 9913, "porcine": 9823, "canine": 9615, "ovine": 9940, "equine": 9796, "chick": 9031,
}  # fmt: skip

_SPECIES = {
    "human": """human, humans, patient, patients, woman, women, men, child, children, infants,
        boy, boys, girl, girls, people, proband, probands, kindred, kindreds, pedigrees,
        volunteers, participants, individuals, subjects, Homo sapiens""",
    "mouse": "mouse, mice, murine, Mus musculus, littermates, C57BL, BALB",
    "rat": "rat, rats, Wistar, Sprague Dawley",
    "yeast": "yeast, yeasts, Saccharomyces, cerevisiae, Schizosaccharomyces, pombe",
    "fly": "Drosophila, melanogaster, fly, flies",
    "worm": "Caenorhabditis, elegans, nematode",
    "fish": "zebrafish, Danio",
    "frog": "Xenopus",
    "plant": "Arabidopsis, thaliana, plant, plants, rice, maize",
    "bacterium": "coli, Escherichia coli, E. coli",
    "mammal": "mammal, mammals, mammalian, vertebrate, vertebrates",
    OTHER_ORGANISM: "bovine, porcine, canine, ovine, equine, avian, chick, rodent, rodents",
}
_CELL_LINES = {
    "human": """HeLa, HEK293, HEK293T, 293T, Jurkat, HepG2, Huh7, A549, MCF7, MDA-MB-231, K562,
        HL60, U937, THP1, Caco2, HCT116, HT29, SW480, LNCaP, DU145, U2OS, SH-SY5Y, HaCaT, HUVEC,
        HUVECs, A431""",
    "mouse": "NIH3T3, 3T3, 3T3-L1, RAW264.7, C2C12, MEFs, MC3T3, Neuro2a, BV2, MIN6",
    "rat": "PC12, H9c2",
}


def _by_name(lists: dict[str, str]) -> dict[str, str]:
    return {name.strip(): key for key, names in lists.items() for name in names.split(",")}


SPECIES_CUES, CELL_LINE_CUES = _by_name(_SPECIES), _by_name(_CELL_LINES)

_INTERACTIONS = """activate activated activates activation associate associated associates
    association bind binding binds bound cleave cleaved cleaves coimmunoprecipitated colocalize
    colocalized colocalizes complex complexes dimer dimerization heterodimer heterodimers inhibit
    inhibited inhibits interact interacted interacting interaction interactions interacts ligand
    partner partners phosphorylate phosphorylated phosphorylates phosphorylation recruit recruited
    recruits substrate ubiquitinates ubiquitination"""
INTERACTION_WORDS = frozenset(_INTERACTIONS.split())
INFORMATION_RICH_SECTIONS = frozenset(["abstract", "intro"])
