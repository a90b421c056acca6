"""Lists English words that name no concept in any field. Nouns are in the singular."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = _words("a an the its their our each every any another his her")

# No term contains these: references, numbers, praise, and names for parts of a paper.
BREAKS = _words("""
    able above according actual additional aforementioned al alternative appendix applicable
    appropriate arbitrary associated available bad based basic basically being below best better
    brief called capable certain cf chapter chosen compared comparable competitive concerning
    considerable considered considering consisting containing corollary corresponding crucial
    depending described desirable desired detailed different difficult discussed doi doing due
    earlier easy eg eight enhanced entire eq eqn especially et etc example excellent existing few
    fewer fifth fig figure final five following footnote former four fourth further getting given
    giving going having helpful here http https huge ibid ie important impressive improved
    included including interested interesting introduced involving kind larger largest last later
    latest latter lemma less listing lot made making many mentioned more most much necessary
    needed new newer nice nine notable numerous obtained obvious one ones only other others
    overall own particular please popular possible pp preceding presented previous promising
    proposed proposition provided providing recent regarding related relevant remaining reported
    required respective resulting said same seven several shown significant similar simpler six
    slight smaller so-called something specified state-of-the-art straightforward subsection
    subsequent substantial such suitable supplementary taking ten thank thanks thing third three
    today two typical underlying use used useful user-specified using usual various versus via vol
    vs want well well-known www yes
""")

# Seldom part of a term, but they are in "main sequence" or "ocean current".
HEDGES = _words("""
    big bottom current default future good great main novel original present rest section simple
    table top whole
""")

# They may be part of a term, but do not make one by themselves: "large data set".
GENERAL = HEDGES | _words("""
    ability absolute abstract access account accuracy accurate acknowledgement acknowledgment
    addition advance advanced advantage aim algorithm amount analysis analytic analytical answer
    appearance application approach approximation architecture area argument article aspect
    assessment assumption attempt author average axis background base baseline basis behavior
    behaviour benchmark benefit block blog book box calculation call capability caption case
    category challenge change characteristic choice class classical code coefficient collection
    column combination command comment common comparison complete complex component computation
    computational computing concept conclusion condition configuration consequence constant
    construction content context contribution convenience conventional copyright cost count course
    criterion data database dataset datum day definition degree demonstration derivation
    description design detail dev development diagram difference dimension direct direction
    discussion display document documentation download effect effective effectiveness efficiency
    efficient effort element email empirical end entry equal equation error estimate estimation
    estimator evaluation evidence exact experience experiment experimental explanation explicit
    expression extension extra fact factor fast feature field file finding first fit fixed focus
    font form format formatting formula formulation framework full function functionality gain
    general generic goal graphic group guide half hand heading help high high-quality higher
    horizontal hour idea illustration image impact implementation implication importance
    improvement increase independent index individual info information initial input insight
    instance interest interface interpretation introduction intuition investigation issue item
    journal key label large large-scale left legend length level library limitation line link list
    literature long low lower major manner manual manuscript material mathematical matter maximum
    mean measure measurement mechanism method methodology metric middle minimum minute mode model
    modeling modelling modification module month motivation multiple name nature need next non-zero
    nonzero notation note notion number numeric numerical object objective observation observed
    operation option optional order outcome outline output overview package page pair panel paper
    paragraph parameter part participant pattern people percent percentage performance period
    person perspective phase picture piece place plot point portion position possibility post
    potential practical practice prediction preliminary presence primary principle print problem
    procedure process processing product program project proof property proportion purpose quality
    quantity question range rate ratio raw reader real real-world reason reference relation
    relationship relative remark report requirement research researcher resource respect result
    review right role routine row rule run running sample scale scenario scheme scientific score
    script second selection sense separate series set setting setup short side simulation single
    situation size small software solution source special specific specification speed stage
    standard start state statement statistic statistical status step strategy strong structure
    study style subject subset success sum summary support system target task technical technique
    template term test testing text theorem theoretical theory time tool topic total traditional
    training true tutorial type understanding unit update upper usage user utility validation value
    variable variant variation variety varying version vertical view vignette way website week
    width word work workflow working world year zero
""")

# After a term, these add nothing to it: "the BERT model", "the bootstrap approach".
EMPTY_HEADS = _words("""
    application approach argument author baseline benchmark call capability case code column
    comparison dataset detail experiment fit functionality implementation improvement issue
    literature object option package paper performance problem procedure property quality research
    result row scenario setting setup step strategy study task technique term type value variant
    version way work
""")

# Before a name, these only say what kind of thing it is: "in package X".
EMPTY_OPENERS = _words("argument column command dataset file library option package")

# Abbreviations of everyday life and of publishing.
EVERYDAY = _words("""
    acm api ascii cc cpu csv eu faq gb ghz gif html id ieee ii iii isbn issn iv jpeg jpg json kb
    latex mb mhz na nan null ok orcid os pc pdf phd png readme tb tex todo tv uk url usa vi vii
    viii xml arxiv github true false
""")
