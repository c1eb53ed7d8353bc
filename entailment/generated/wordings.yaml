# construct -> role in the sentence -> templates.
# {0.is} words the first argument in the role "is", and {.is} the statement itself. {0.+is} needs an argument
# that is not negated; {0.-is} needs one that is, and words it without the negation; {0.=is} needs one that is
# neither negated nor compound. {who}, {it} and the like
# depend on whether people or things are spoken of. A template that starts with "?" is used seldom, one with
# "??" as a last resort, and one that starts with "dev:" or "test:" in that split alone. The templates under "any" serve every construct.
any:
  they: ["??{.are}"]
  sentence: ["{.says}"]
  every: ["every {.one}", "every {.one}", "each {.one}", "any {.one}", "?{everyone} {who} {.is}", "?{anyone} {who} {.is}", "?{whoever} {.is}"]
  none: ["no {.one}", "?{nobody} {who} {.is}"]
  generic: ["{.a}", "?{someone} {who} {.is}"]
  several: ["{.many}", "?{people} {who} {.are}"]
all:
  sentence:
    - "{0.every} {1.+is}"
    - "{0.every} {1.+is}"
    - "{0.every} {1.+is}"
    - "all {0.several} {1.+are}"
    - "all {0.several} {1.+are}"
    - "{0.several} {1.are}"
    - "{0.several} {1.are}"
    - "{0.generic} {1.is}"
    - "{0.generic} {1.is}"
    - "{0.anoun} is a kind of {1.noun}"
    - "{0.anoun} is a kind of {1.noun}"
    - "{0.anoun} is a type of {1.noun}"
    - "{0.nouns} are a kind of {1.noun}"
    - "if {someone} {0.is}, then {it} {1.it}"
    - "if {someone} {0.is}, {it} {1.it}"
    - "{someone} {1.is} if {it} {0.it}"
    - "{0.none} {1.-is}"
    - "{0.none} {1.-is}"
    - "no {0.many} {1.-are}"
    - "there is no {0.noun} {who} {1.-is}"
    - "only {1.+several} {0.=are}"
    - "only {1.+several} {0.=are}"
    - "only {1.+generic} {0.=is}"
    - "{someone} {0.=is} only if {it} {1.it}"
    - "{anyone} {1.+is} unless {it} {0.-it}"
    - "{nobody} {0.=is} unless {it} {1.+it}"
    - "{0.generic} {1.is}, without exception"
    - "to {0.be}, {someone} has to {1.be}"
    - "{0.being} is sufficient for {1.being}"
    - "{1.being} is necessary for {0.being}"
    - "{0.being} implies {1.being}"
    - "?there is no {0.noun} {who} {1.isnt}"
    - "?it is false that some {0.several} {1.-are}"
    - "{0.several} always {1.do}"
    - "{0.several} never {1.-do}"
    - "{0.several} are always {1.adjective}"
    - "{0.several} are never {1.-adjective}"
    - "{0.nouns} are all {1.nouns}"
    - "{0.generic} is invariably {1.complement}"
    - "{0.generic} is necessarily {1.complement}"
    - "{0.generic} cannot {1.-be}"
    - "{0.generic} is bound to {1.be}"
    - "{0.generic} never fails to {1.do}"
    - "all of the {0.several} {1.+are}"
    - "each of the {0.several} {1.+is}"
    - "all those {who} {0.are} {1.are}"
    - "all {people} {who} {0.are} {1.are}"
    - "{whoever} {0.is} {1.is}"
    - "{everyone} {who} {0.is} {1.+is}"
    - "{anyone} {who} {0.is} is also {1.complement}"
    - "{nobody} {who} {0.is} {1.-is}"
    - "{nobody} {who} {1.isnt} {0.=is}"
    - "{nobody} {0.=is} without {1.being}"
    - "{nobody} is both {0.complement} and {1.-complement}"
    - "{nobody} other than {1.anoun} {0.=is}"
    - "{nobody} except {1.anoun} {0.=is}"
    - "{everyone} either {0.isnt} or {1.+is}"
    - "not one {0.one} {1.-is}"
    - "there are no {0.nouns} {who} {1.-are}"
    - "there are no {0.nouns} {who} {1.arent}"
    - "it is not the case that any {0.one} {1.-is}"
    - "it is true of every {0.one} that {it} {1.it}"
    - "it is a rule that {0.several} {1.are}"
    - "it is impossible for {0.generic} to {1.-be}"
    - "it is impossible to {0.be} without {1.being}"
    - "it is only {1.+several} {who} {0.=are}"
    - "the only {people} {who} {0.=are} are {1.nouns}"
    - "only those {who} {1.are} {0.=are}"
    - "only if {someone} {1.is} can {it} {0.be}"
    - "whenever {someone} {0.is}, {it} {1.it}"
    - "when {someone} {0.is}, {it} {1.it}"
    - "assuming that {someone} {0.is}, {it} {1.it}"
    - "should {someone} {0.be}, {it} {1.it}"
    - "in order to {0.be}, {someone} needs to {1.be}"
    - "to {0.be} is to {1.be}"
    - "to {1.be}, it is enough to {0.be}"
    - "it suffices to {0.be} in order to {1.be}"
    - "{0.being} is enough for {1.being}"
    - "{0.being} is a sufficient condition for {1.being}"
    - "{0.being} means {1.being}"
    - "{0.being} entails {1.being}"
    - "{0.being} ensures {1.being}"
    - "{0.being} requires {1.being}"
    - "{0.being} presupposes {1.being}"
    - "{0.being} always involves {1.being}"
    - "{0.being} rules out {1.-being}"
    - "{0.being} excludes {1.-being}"
    - "{0.being} is incompatible with {1.-being}"
    - "{1.being} follows from {0.being}"
    - "{1.being} is implied by {0.being}"
    - "{1.being} is a consequence of {0.being}"
    - "{1.being} is required for {0.being}"
    - "{1.being} is essential to {0.being}"
    - "{1.being} is a requirement for {0.being}"
    - "{1.being} is a prerequisite for {0.being}"
    - "{1.being} is a necessary condition for {0.being}"
    - "{0.anoun} counts as {1.anoun}"
    - "{0.anoun} is a form of {1.noun}"
    - "{0.nouns} are classed as {1.nouns}"
    - "{0.nouns} are a subset of {1.nouns}"
    - "{1.nouns} include all {0.nouns}"
    - "the {1.nouns} include every {0.noun}"
    - "one kind of {1.noun} is the {0.noun}"
    - "dev: without exception, {0.several} {1.are}"
    - "dev: every single {0.one} {1.+is}"
    - "dev: not a single {0.one} {1.-is}"
    - "dev: provided that {someone} {0.is}, {it} {1.it}"
    - "dev: {0.being} guarantees {1.being}"
    - "dev: {nobody} but {1.anoun} {0.=is}"
    - "dev: {0.anoun} is a sort of {1.noun}"
    - "test: it holds for all {0.several} that they {1.are}"
    - "test: each and every {0.one} {1.+is}"
    - "test: none of the {0.several} {1.-are}"
    - "test: as long as {someone} {0.is}, {it} {1.it}"
    - "test: {1.being} is a precondition of {0.being}"
    - "test: {1.nouns} alone {0.=are}"
    - "test: {0.anoun} is a variety of {1.noun}"
some:
  sentence:
    - "some {0.several} {1.are}"
    - "some {0.several} {1.are}"
    - "at least one {0.one} {1.is}"
    - "there is {0.anoun} {who} {1.is}"
    - "there are {0.nouns} {who} {1.are}"
    - "not all {0.several} {1.-are}"
    - "not every {0.one} {1.-is}"
    - "not {everyone} {who} {0.is} {1.-is}"
    - "some of the {0.several} {1.are}"
    - "at least some {0.several} {1.are}"
    - "some {0.one} {1.is}"
    - "among the {0.several} are some {who} {1.are}"
    - "there is at least one {0.noun} {who} {1.is}"
    - "there is {someone} {who} both {0.+is} and {1.+is}"
    - "it is false that no {0.one} {1.+is}"
    - "it is not the case that every {0.one} {1.-is}"
    - "{0.being} does not always mean {1.-being}"
    - "dev: certain {0.several} {1.are}"
    - "dev: it is untrue that all {0.several} {1.-are}"
    - "test: one or more {0.several} {1.are}"
    - "test: there exists {0.anoun} {who} {1.is}"
if:
  sentence:
    - "if {0.says}, {1.says}"
    - "if {0.says}, {1.says}"
    - "if {0.says}, then {1.says}"
    - "if {0.says}, then {1.says}"
    - "{1.simple} if {0.says}"
    - "when {0.says}, {1.says}"
    - "whenever {0.says}, {1.says}"
    - "{1.simple} whenever {0.says}"
    - "{0.simple} only if {1.says}"
    - "{0.simple} only when {1.says}"
    - "{1.simple} unless {0.-says}"
    - "unless {0.-says}, {1.says}"
    - "{0.denied} unless {1.+says}"
    - "assuming that {0.says}, {1.says}"
    - "supposing that {0.says}, {1.says}"
    - "in the event that {0.says}, {1.says}"
    - "every time {0.says}, {1.says}"
    - "once {0.says}, {1.says}"
    - "should it be that {0.says}, {1.says}"
    - "if it is the case that {0.says}, it is also the case that {1.says}"
    - "if {0.says}, it follows that {1.says}"
    - "if it is not true that {1.+simple}, it is not true that {0.+simple}"
    - "{1.simple} when {0.says}"
    - "{1.simple} each time {0.says}"
    - "{1.simple} in the event that {0.says}"
    - "{1.simple}, assuming that {0.says}"
    - "{1.simple}, except when {0.-says}"
    - "{0.simple} solely when {1.says}"
    - "{0.simple} only in the event that {1.says}"
    - "{0.denied} except when {1.+says}"
    - "only if {1.says} is it true that {0.simple}"
    - "only when {1.says} can it be that {0.simple}"
    - "it cannot be that {0.simple} unless {1.+says}"
    - "that {0.simple} implies that {1.simple}"
    - "that {0.simple} is enough to show that {1.simple}"
    - "that {1.simple} follows whenever {0.simple}"
    - "for it to be true that {0.simple}, it is necessary that {1.simple}"
    - "for it to be true that {1.simple}, it is sufficient that {0.simple}"
    - "dev: provided that {0.says}, {1.says}"
    - "dev: {1.simple} in every case where {0.says}"
    - "dev: {0.simple} only in cases where {1.says}"
    - "test: as long as {0.says}, {1.says}"
    - "test: {1.simple} any time that {0.says}"
    - "test: {0.simple} only on condition that {1.says}"
iff:
  sentence: ["{0.simple} if and only if {1.simple}", "{0.simple} exactly when {1.simple}", "{0.simple} precisely if {1.simple}", "if {0.simple}, {1.simple}, and vice versa", "dev: {0.simple} when and only when {1.simple}", "test: {0.simple} if, and only if, {1.simple}"]
is:
  says: ["{0.name} {1.is}"]
  simple: ["{0.name} {1.is}"]
  denied: ["{0.name} {1.isnt}"]
  sentence: ["?it is not true that {0.name} {1.-is}", "?it is true that {0.name} {1.is}", "?it is known that {0.name} {1.is}", "?{0.name} fails to {1.-be}", "?{0.name} is in fact {1.complement}"]
not:
  is: ["{0.isnt}"]
  are: ["{0.arent}"]
  they: ["{0.theynt}", "??{0.arent}"]
  says: ["{0.denied}"]
  simple: ["{0.denied}"]
  sentence: ["?it is not the case that {0.simple}", "?it is false that {0.simple}"]
and:
  is: ["{0.is} and {1.is}", "{0.is} and {1.is}", "is {0.adjective} and {1.adjective}", "is both {0.complement} and {1.complement}", "is {0.anoun} {who} {1.is}", "is {0.complement} as well as {1.complement}", "is not only {0.complement} but also {1.complement}", "{0.+is} but {1.is}"]
  are: ["{0.+are} and {1.are}", "are {0.adjective} and {1.adjective}"]
  they: ["{0.+they} and {1.they}"]
  one: ["{0.noun} {who} {1.is}", "{1.adjective} {0.noun}", "{0.adjective} {1.noun}"]
  a: ["{0.anoun} {who} {1.is}", "{1.anadjective} {0.noun}"]
  many: ["{0.nouns} {who} {1.are}", "{1.adjective} {0.nouns}", "{0.adjective} {1.nouns}"]
  says: ["{0.simple} and {1.simple}"]
  sentence: ["{0.simple}, and {1.simple}", "{0.simple}, but {1.simple}", "{0.simple}, while {1.simple}", "although {0.simple}, {1.simple}", "{0.simple}, and also {1.simple}", "it is true both that {0.simple} and that {1.simple}", "dev: {0.simple}, and in addition {1.simple}", "test: {0.simple}; moreover, {1.simple}"]
and3:
  is: ["{0.is}, {1.is} and {2.is}"]
  are: ["{0.+are}, {1.+are} and {2.are}"]
  they: ["{0.+they}, {1.+they} and {2.they}"]
  one: ["{0.noun} {who} {1.is} and {2.is}"]
  a: ["{0.anoun} {who} {1.is} and {2.is}"]
  many: ["{0.nouns} {who} {1.+are} and {2.are}"]
or:
  is: ["{0.is} or {1.is}", "either {0.is} or {1.is}", "is {0.complement} or {1.complement}", "is either {0.complement} or {1.complement}"]
  are: ["{0.+are} or {1.are}", "either {0.are} or {1.are}"]
  they: ["{0.+they} or {1.they}", "either {0.they} or {1.they}"]
  says: ["{0.simple} or {1.simple}", "either {0.simple} or {1.simple}"]
  sentence: ["{0.simple} or {1.simple}, or both", "{0.simple} or {1.simple}", "either {0.simple} or {1.simple}", "{0.simple} or, if not, {1.simple}", "{0.simple}; otherwise {1.simple}", "at least one of these is true, that {0.simple} or that {1.simple}", "dev: {0.simple}, or else {1.simple}", "test: {0.simple} or, failing that, {1.simple}"]
neither:
  is: ["neither {0.+is} nor {1.+is}", "is neither {0.complement} nor {1.complement}", "is neither {0.complement} nor {1.complement}"]
  are: ["neither {0.+are} nor {1.+are}"]
  they: ["neither {0.+they} nor {1.+they}"]
  sentence: ["it is true neither that {0.+simple} nor that {1.+simple}"]
notboth:
  is: ["is not both {0.complement} and {1.complement}", "does not both {0.do} and {1.do}", "??either {0.isnt} or {1.isnt}"]
  sentence: ["it is not true both that {0.simple} and that {1.simple}", "it never happens that both {0.simple} and {1.simple}", "it cannot be both that {0.simple} and that {1.simple}"]
may:
  is: ["may {0.be}", "may {0.be}", "is allowed to {0.be}", "is permitted to {0.be}", "is entitled to {0.be}", "is authorised to {0.be}", "dev: has permission to {0.be}", "test: is free to {0.be}"]
  are: ["may {0.be}", "may {0.be}", "are allowed to {0.be}", "are permitted to {0.be}", "are entitled to {0.be}", "are authorised to {0.be}", "dev: have permission to {0.be}", "test: are free to {0.be}"]
  isnt: ["may not {0.be}", "must not {0.be}", "is not allowed to {0.be}", "is not permitted to {0.be}", "is not entitled to {0.be}", "is barred from {0.being}", "is prohibited from {0.being}", "dev: is forbidden to {0.be}", "test: has no right to {0.be}"]
  arent: ["may not {0.be}", "must not {0.be}", "are not allowed to {0.be}", "are not entitled to {0.be}", "are barred from {0.being}", "are prohibited from {0.being}", "dev: are forbidden to {0.be}", "test: have no right to {0.be}"]
must:
  is: ["must {0.be}", "has to {0.be}", "is required to {0.be}", "has a duty to {0.be}", "needs to {0.be}", "test: is obliged to {0.be}"]
  are: ["must {0.be}", "have to {0.be}", "are required to {0.be}", "have a duty to {0.be}", "need to {0.be}", "test: are obliged to {0.be}"]
  isnt: ["does not have to {0.be}", "is not required to {0.be}", "has no duty to {0.be}", "need not {0.be}", "is exempt from {0.being}", "test: is not obliged to {0.be}"]
  arent: ["do not have to {0.be}", "are not required to {0.be}", "have no duty to {0.be}", "need not {0.be}", "are exempt from {0.being}", "test: are not obliged to {0.be}"]
# A template under "verb" serves all four of is, are, isnt and arent, and "*" stands for the one in question.
to: {verb: ["{0.*} {1.name}"]}
toa: {is: ["{0.is} {1.anoun}"], are: ["{0.are} {1.anoun}"], isnt: ["{0.isnt} any {1.noun}", "{0.is} no {1.noun}"], arent: ["{0.arent} any {1.noun}"]}
toevery: {verb: ["{0.*} every {1.noun}", "{0.*} all {1.nouns}"]}
mutual:
  sentence: ["if one {person} {0.is} another, the second {0.is} the first", "whenever one {person} {0.is} another, the other {0.is} the first too"]
implies:
  sentence: ["if one {person} {0.is} another, the first {1.is} the second", "one {person} {1.is} another whenever the first {0.is} the second"]
in:
  is: ["is located in {0.name}", "is located in {0.name}", "is in {0.name}", "lies in {0.name}", "is inside {0.name}", "is found in {0.name}", "dev: is situated in {0.name}", "test: lies within {0.name}"]
  isnt: ["is not located in {0.name}", "is not in {0.name}", "dev: is not situated in {0.name}", "test: does not lie within {0.name}"]
lives:
  is: ["lives in {0.name}", "lives in {0.name}", "is a resident of {0.name}", "dev: resides in {0.name}", "test: dwells in {0.name}"]
  are: ["live in {0.name}", "live in {0.name}", "are residents of {0.name}", "dev: reside in {0.name}", "test: dwell in {0.name}"]
  isnt: ["does not live in {0.name}", "is not a resident of {0.name}", "dev: does not reside in {0.name}", "test: does not dwell in {0.name}"]
  arent: ["do not live in {0.name}", "are not residents of {0.name}", "dev: do not reside in {0.name}", "test: do not dwell in {0.name}"]
partof:
  is: ["is part of {0.name}", "is a part of {0.name}", "dev: forms part of {0.name}", "test: is a component of {0.name}"]
  isnt: ["is not part of {0.name}", "dev: does not form part of {0.name}", "test: is not a component of {0.name}"]
more: {verb: ["{0.*} {1.name}"]}
less: {verb: ["{0.converse_*} {1.name}"]}
exactly: {verb: ["{0.*} {1.amount}", "?{0.*} exactly {1.amount}", "{0.*} on {1.date}"]}
over: {verb: ["{0.*} more than {1.amount}", "{0.*} over {1.amount}", "{0.*} above {1.amount}", "{0.*} after {1.date}", "{0.*} later than {1.date}", "test: {0.*} in excess of {1.amount}"]}
under: {verb: ["{0.*} {0.less} than {1.amount}", "{0.*} under {1.amount}", "{0.*} below {1.amount}", "{0.*} before {1.date}", "{0.*} earlier than {1.date}", "test: {0.*} prior to {1.date}"]}
atleast:
  is: ["{0.is} at least {1.amount}", "{0.is} {1.amount} or more", "{0.is} no less than {1.amount}", "{0.is} no earlier than {1.date}", "{0.is} on or after {1.date}", "dev: {0.is} a minimum of {1.amount}"]
  are: ["{0.are} at least {1.amount}", "{0.are} {1.amount} or more", "{0.are} no less than {1.amount}", "{0.are} no earlier than {1.date}", "{0.are} on or after {1.date}", "dev: {0.are} a minimum of {1.amount}"]
atmost:
  is: ["{0.is} at most {1.amount}", "{0.is} no more than {1.amount}", "{0.is} on or before {1.date}", "{0.is} no later than {1.date}", "dev: {0.is} a maximum of {1.amount}"]
  are: ["{0.are} at most {1.amount}", "{0.are} no more than {1.amount}", "{0.are} on or before {1.date}", "{0.are} no later than {1.date}", "dev: {0.are} a maximum of {1.amount}"]
later: {is: ["{0.is} after {it} {1.it}"], are: ["{0.are} after they {1.are}"], isnt: ["{0.isnt} after {it} {1.it}"], arent: ["{0.arent} after they {1.are}"]}
earlier: {is: ["{0.is} before {it} {1.it}"], are: ["{0.are} before they {1.are}"], isnt: ["{0.isnt} before {it} {1.it}"], arent: ["{0.arent} before they {1.are}"]}
