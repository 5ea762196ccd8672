"""English cues."""

import re

from stillroom.lifecycle.places import ENTITIES, EVENTS, PREFERENCES, PROFILE
from stillroom_cues.language import Language, compiled, one_of

_ADVERB = one_of(
    """really actually also still just now currently generally usually mostly mainly normally typically always never
    often rarely seldom only absolutely definitely strongly much totally truly honestly personally kind_of kinda
    sort_of quite pretty very super so both all recently finally officially already originally primarily simply do
    genuinely severely mildly slightly completely fairly no_longer not a_bit basically technically even ever"""
)
_A = rf"(?:{_ADVERB} ){{0,3}}"
_I = rf"(?:i|we|my \w+ and i) {_A}"
_I_AM = rf"{_I}(?:am|are|have {_A}been) {_A}"
_I_DO = rf"{_I}(?:(?:do|can) not {_A})?"
_I_DID = rf"{_I}(?:have {_A})?"
_NAME = r"(?-i:[A-Z][\w'.-]*)"
_PERSON = rf"(?!(?:this|that|it|he|she|they|here|there|what|who|which|i|the|you|today)\b){_NAME}(?: {_NAME}){{0,2}}"
_WORD = r"[\w'/+#.-]+"
_FEW = rf"(?:{_WORD} ){{0,3}}"
_NUMBER = r"(?:\d+|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty(?:-\w+)?)"
_POINTING = one_of(
    r"""it this that these those them you your how what where the_way to_(?:ask|say|know|see|bother|think|admit|hear)
    the_(?:first|second|third|last|latter|former|other|new|idea|look|sound|\w+er_one|\w+_one) option version both"""
)
_THING = rf"(?!{_POINTING}\b)\S"
_KIN = one_of(
    """wife husband partner spouse girlfriend boyfriend fianc[eé]e? ex son daughter kid child children baby toddler
    twin mother father mom mum dad parent brother sister sibling aunt uncle cousin niece nephew grand\\w+ step\\w+
    \\w+-in-law in-law family friend roommate flatmate housemate neighbou?r boss manager supervisor advis[eo]r mentor
    colleague coworker co-worker teammate co-?founder assistant client landlord landlady tenant doctor gp dentist
    therapist physio vet lawyer accountant teacher tutor coach trainer editor agent lead cto ceo eldest youngest oldest
    dog cat puppy kitten pet rabbit parrot horse hamster"""
)
_ANIMAL = one_of(
    r"""dog cat pupp(?:y|ie) kitten rabbit parrot horse hamster tortoise turtle snake gecko chicken goldfish bird pet
    retriever labrador lab beagle terrier poodle collie spaniel corgi husky \w*hound shepherd bulldog pug"""
)
_ASSET = one_of(
    """company team startup business firm employer shop store office school band club project product app service site
    website blog podcast stack backend frontend database db cluster infrastructure api repo repository codebase
    monorepo pipeline ci servers? production staging house flat apartment garden car truck bike boat book novel thesis
    customers users warehouse branch sprints? standup"""
)
_GEAR = one_of("laptop computer machine desktop pc phone workstation os editor ide shell keyboard camera setup")
_TRAIT = one_of(
    """name surname nickname username handle age birthday pronouns job role title profession occupation major degree
    background field speciality specialty address home hometown home_town email email_address phone_number number
    time_?zone language tongue nationality blood_type size height weight salary goal hobby hobbies diet commute
    allergy allergies shift hours research"""
)
_CONDITION = one_of(
    r"""allerg\w+ intoleran\w+ asthma diabetes adhd autism dyslexia arthritis epilepsy migraines? anxiety depression
    insomnia eczema cancer \w+itis disease disorder syndrome blood_pressure cholesterol bad_(?:back|knee|hip) chronic
    degree phd master's mba diploma licen[cs]e passport visa citizenship background years_of_experience mortgage"""
)
_IDENTITY = one_of(
    r"""vegan vegetarian pescatarian teetotal sober allergic \w+[_-]intolerant (?:gluten|dairy)[_-]free diabetic
    c[o]?eliac asthmatic autistic dyslexic epileptic deaf blind colou?r[_-]?blind hard_of_hearing disabled pregnant
    \w+-handed married single divorced widowed engaged retired unemployed self-employed employed bilingual fluent
    gay lesbian bisexual trans non-?binary jewish muslim christian catholic hindu buddhist atheist based_(?:in|out)
    located_in living_in from studying majoring learning(?!_(?:a_lot|so|more|that))
    (?:in|near|outside)_(?-i:[A-Z][a-z]+) training_for responsible_for in_charge_of new_to
    working_(?:at|for|as|remotely|from_home|part|full) in_my_(?:\w+_year|(?:early_|mid-?|late_)?\w+ties|\d0s)
    doing_(?:a|my)_(?:phd|master|degree|mba|postdoc|residency)\w* on_(?:\w+_){1,2}time on_(?:a_)?\w+_diet
    on_(?:the_\w+_team|windows|linux|macos|a_mac|ubuntu) (?:the_)?(?:head|director|owner|founder|ceo|cto)_(?:of|at)"""
)
_NO_ROLE = one_of("bit little lot tad few idiot fool mess moron step minute hundred way while")
_HABIT = one_of("always never usually normally generally typically mostly mainly rarely seldom only often no_longer")
_LAPSE = one_of(
    r"forget get mix mess struggle have had seem thought said knew know wonder need want see saw asked \w+[^e]ed"
)
_REGULARLY = (
    r"(?:every (?:other )?\w+|each (?:day|morning|week)|daily|weekly|(?:once|twice|\w+ times) a \w+|on \w+days"
    r"|(?:on|at) (?:the )?weekends|most (?:days|mornings|evenings|nights|weekends)|these days|nowadays)"
)
_STANDING = r"(?:from now on|going forward|in (?:the )?future|from here on|by default|whenever|every time|at all times)"
_STYLE = one_of(
    """use give write answer reply respond keep include add put show format explain ask call address suggest recommend
    send cite run start end be avoid skip mention make book schedule commit push check prefer indent speak talk"""
)
_STATIVE = (
    r"(?!(?:was|says|asks|wants|needs|thinks|keeps|seems|looks|throws|gives|returns|shows|fails|crashes|as)\b)"
    r"(?:is|are|has|have|can not|does not|do not|will not|\w+s|live|work|use|run|like|love|hate|prefer|own|go)\b"
)
_MILESTONE = one_of(
    r"""moved relocated emigrated graduated married divorced retired resigned quit adopted enrolled
    (?:got|was|were|been)_(?:\w+ly_)?(?:married|engaged|divorced|promoted|hired|fired|laid_off|accepted|diagnosed)
    (?:was|been)_made_redundant
    got_(?:a|an|the|my)_(?:new_)?(?:job|offer|promotion|raise|degree|licen[cs]e|visa|puppy|dog|cat|kitten)
    (?:started|accepted|landed|left|lost)_(?:a|my|the)_(?:new_)?(?:job|role|position|business|company|degree|offer)
    started_(?:working_)?at joined founded gave_birth had_(?:a_baby|surgery|twins) broke_(?:up|my)
    (?:bought|sold)_(?:a|an|my|our)_(?:\w+_)?(?:house|home|flat|apartment|condo|car|bike|business|company)
    passed_(?:my|the)_(?:\w+_)?(?:exam|driving_test|bar) signed_(?:a|the)_(?:lease|contract) won published"""
)
_OCCASION = one_of(
    """wedding interview exam appointment surgery operation flight trip vacation holiday deadline presentation
    conference concert party funeral graduation recital race marathon launch defen[cs]e anniversary lease visa
    passport contract review meeting demo move baby reunion talk test"""
)
_CHORE = one_of(
    r"""tried asked told said mentioned sent pasted noticed saw wrote added changed edited checked tested looked
    ran_(?:it|the|this|that|into) had_(?:\w+_){1,3}for_(?:lunch|breakfast|dinner) ate slept woke forgot thought
    talked discussed spoke was_(?!at|in)\w+ing need want feel think hope wonder am_(?:so_)?(?:tired|busy|sick|free|off)
    am_(?:feeling|trying|working|looking|getting_(?:an?|this)) got_(?:an?|this|the)_(?:\w+_)?error
    will_(?:try|check|look|test|let|get_back) pushed committed merged fixed updated installed restarted deleted wants
    needs am_(?:leaving|off)_now have_to do_not did_not can could should"""
)
_PLACE = rf"(?:the )?{_NAME}(?: {_NAME}){{0,3}}"

ENGLISH = Language(
    joint=compiled(
        r"[,;:] (?!not (?!a ))(?:(?:and|but|so|plus) )?| ?[—–] ?| -+ | (?:and|but|so) (?=(?:now )?(?:i|we|my|our)\b)"
    ),
    lead_in=compiled(
        r"[\s*•-]+",
        r"\d{1,2}[.)] ",
        r"(?:please )?(?:remember|note|keep in mind|bear in mind|do(?: not|n't) forget|you should know)(?:"
        r" that\b|[:,])",
        r"(?:please )?remember(?= (?:i|we|my|our)\b)",
        one_of(
            """hi hey hello oh ah well so ok okay yes yeah yep no(?=,) nope also and but plus anyway actually honestly
            personally btw by_the_way fyi ps for_context for_the_record for_reference for_what_it's_worth tbh
            to_be_honest just_so_you_know as_you_know as_i_said like_i_said heads_up good_news big_news guess_what
            thanks thank_you sorry sure right(?=,) great(?=,) unfortunately sadly luckily in_general generally
            update(?=:) correction(?=:) quick_background background(?=:) context(?=:) since(?!_(?:we|i)_last) because
    given_that (?:[\\w']+_){0,5}about_(?:me|myself)(?=:)"""
        )
        + r"\b[,:!]?(?= |$)",
    ),
    question=compiled(
        r"(?:what|which|who|where|why|how)\b",
        r"(?:do|does|did|am|is|are|was|were|can|could|should|would|will|shall|have|has)"
        r" (?:i|you|we|it|that|this|there|my)\b",
        r"any (?:\w+ )?(?:tips|ideas|advice|suggestions|thoughts|recommendations)",
    ),
    request=compiled(
        r"(?:please|help|tell me|give me|show me|let me know|suggest|recommend|find|write|explain|make|keep"
        r" that|sorry)\b",
        r"i(?: need| want|'d like| would like| was wondering| wonder)\b",
    ),
    unreal=compiled(
        r"^(?:if|unless|when i (?:am|was)|say|assuming|in case|should i|were i)\b",
        r"\b(?:if (?:i|we) (?:were|was|had|could|ever|win|won|get)|what if|i"
        r" wish|maybe|perhaps|might|hypothetical\w*)\b",
        r"\b(?:some ?day|one day|thinking (?:about|of)|considering|not sure|kidding|joking|jk|yeah right|i guess)\b",
        r"\b(?:probably|hopefully|possibly|supposedly|i (?:may|hope|dreamt|dreamed))\b|/s$|^oh,? (?:great|joy|sure)",
        r"^(?:for (?:example|instance)|e\.g\.)|\b(?:lol|lmao)\W*$",
        r"\bjust love (?:it )?(?:when|how)\b",
    ),
    condition=compiled(r"(?:if|unless|assuming) (?!(?:that|it|this) (?:matters|helps|makes|changes)|you)"),
    passing=compiled(
        r"\b(?:right now|for now|this time|this once|just this|for today|for this"
        r" (?:one|answer|reply|task|question))\b",
        r"\b(?:line \d+|this (?:function|file|line|code|variable|method|script|snippet|query)|above|below|attached)\b",
        r"\byou (?:just )?(?:wrote|gave|sent|suggested|said|made|did)\b",
        r"\b(?:that|this|your) (?:approach|idea|answer|version|suggestion|plan|solution|one)\b",
    ),
    trouble=compiled(
        r"\b(?:errors?|exceptions?|traceback|bugs?|crash\w*|fail(?:s|ed|ing)|broken|not working|froze|is down|is"
        r" slow)\b",
        r"\b(?:is|are) (?:so |very |really )?(?:excited|happy|upset|tired|angry|bored|great|amazing|awesome)\b",
        r"\b(?:questions?|typo|problem|issue|is (?:locked|stuck|empty|missing|wrong|red|hanging))\b",
    ),
    spellings=tuple(
        (re.compile(pattern, re.IGNORECASE), full)
        for pattern, full in (
            ("’", "'"),
            (r"\bi'?m\b", "I am"),
            (r"\b(?:can'?t|cannot)\b", "can not"),
            (r"\bwon't\b", "will not"),
            (r"\b(do|does|did|is|are|have|has|was)n'?t\b", r"\1 not"),
            (r"'ve got\b", " have"),
            (r"'ve\b|(?<=\bi)ve\b", " have"),
            (r"'re\b", " are"),
            (r"'ll\b", " will"),
            (r"'d\b", " would"),
            (r"'s (?=(?:an?|the|in|on|at|from|allergic|called|named|due|not|\w+ing|\d+)\b)|(?<=\bname)'s ", " is "),
            (r"^(?:now|these days|nowadays|lately|currently|at work|at home|most days|usually|normally),? ", ""),
            (r"^(?=name is )", "my "),
            (r"^(?=been \w+ing )", "I have "),
            (r"^(?=(?:originally from|based in|born and raised|allergic to|(?:not )?a (?:\w+ )?fan of) )", "I am "),
            (
                r"^(?=(?:just |finally |recently )?(?:got|moved|bought|adopted|started|finished|broke|passed|quit) )",
                "I ",
            ),
            (r"^(?=(?:can not stand|hate|prefer) )", "I "),
        )
    ),
    cues=(
        (
            PREFERENCES,
            compiled(
                rf"{_I_DO}(?:prefer|like|love|enjoy|adore|hate|dislike|detest|loathe|despise|favou?r|avoid|stand|"
                rf"swear by|care (?:for|about)|mind|value|stick (?:to|with)|lean towards?) {_THING}",
                rf"{_I_DO}(?:prefer|like|hate) (?:it when(?! (?:this|that|it) )|that you|you to|it if)\b",
                rf"{_I}have {_A}(?:preferred|liked|loved|hated|enjoyed) {_THING}",
                rf"{_I}would {_A}(?:rather|prefer) {_THING}",
                rf"{_I_AM}(?:an? {_FEW}(?:fan|lover|person)\b|(?:into|fond of|keen on|partial to|obsessed with)"
                rf" {_THING})",
                rf"{_I}(?:tend|try) (?:not )?to (?!{_LAPSE}\b)",
                rf"(?:i|we|(?:my|our) team) {_A}{_HABIT} (?!{_LAPSE}\b|(?:am|was|live|work|speak)\b)\w+",
                rf"{_I_DO}(?:use|eat|drink|smoke|indent|code in|program in|write in|deploy (?:with|on|to)|take my)"
                rf" {_THING}",
                rf"{_I}do not {_A}(?:smoke|drink)\b",
                rf"{_I_DID}(?:switched|migrated|changed over|gone back|went back|settled on|standardi[sz]ed on|gave up|"
                r"given up|stopped \w+ing|started using|decided (?:on|to (?:use|go with))|chosen?|opted for)"
                rf" ?{_THING}",
                rf"(?:let's|let us|i will|we will) (?:go with|stick (?:with|to)|standardi[sz]e on) {_THING}",
                rf"(?:let's|let us|i will|we will) use {_THING}.*\b(?:{_STANDING}|everywhere|for"
                r" (?:all|every)|project|repo)",
                rf"{_I}choose {_THING}",
                rf"{_I}want {_WORD},? (?:not|over|instead of|rather than) ",
                rf"{_I_AM}(?:interested in|passionate about|terrified of|scared of|afraid of) (?!\w+ing"
                rf" (?:it|more|how)){_THING}",
                rf"{_I_AM}using {_NAME}",
                rf"{_THING}.{{0,40}} (?:helps? me (?:relax|unwind|focus|sleep)|drives? me (?:crazy|mad|nuts))\b",
                rf"{_I}find {_THING}.{{0,50}} (?:easier|harder|better|clearer|annoying|distracting|more \w+|too \w+)\b",
                rf"{_I_DID}(?:got|gotten) {_A}into {_THING}",
                rf"when(?:ever)? (?:i|we) .{{1,40}} (?:i|we) (?:{_HABIT}|prefer|like to|use) (?!{_LAPSE}\b)",
                rf"{_I}would like you to (?:always|never)\b",
                rf"(?:please )?(?:do not )?{_STYLE}\b.* (?:with me|in (?:all )?your (?:answers|replies|responses))\b",
                rf"(?:my|our) {_FEW}(?:favou?rite|preferred|go-to|preference|pet peeve)s?\b.* (?:is|are)\b",
                rf"{_THING}.{{0,60}} (?:is|are) my {_FEW}(?:favou?rite|go-to|preference|\w+ of choice)",
                rf"{_THING}.{{0,40}} (?:works?|suits?) (?:best|better) for me\b",
                r"(?:please )?(?:always|never) (?!(?:mind|an?|the|been|seen|heard|thought|again|\w+ed|good|happy"
                r"|nice)\b)[\w-]+ \w",
                rf"(?!(?:whenever|every time) (?!you\b|i ask\b)){_STANDING}\b,? \w+",
                rf"(?:please )?(?:do not |stop )?{_STYLE}\b.* {_STANDING}\b",
                r"(?:please )?(?:stop (?!\w*thing)\w+ing|do not ever|do not call me)\b",
                r"(?:please )?keep (?:your |all )?(?:answers|replies|responses) \w+",
                rf"(?:please |just |you can )?call me {_NAME}",
                rf"{_I}(?:want|need|expect) .*\b(?:always|{_STANDING})\b",
            ),
        ),
        (
            PROFILE,
            compiled(
                rf"{_I_AM}(?:{_IDENTITY}\b|an? (?!{_NO_ROLE}\b)\w+|{_NUMBER}(?: years? old|(?<=\d)(?=$|[.!]| and)))",
                rf"{_I}am {_A}(?:in )?{_NAME}(?<![A-Z]{{2}})(?: {_NAME})?(?:$|[.!]| and\b| from\b| by\b)",
                rf"{_I_DO}(?:live|reside|speak|teach|study|speciali[sz]e|major|commute|volunteer|own|rent|wear|go by|"
                r"come from|collect|coach|practi[cs]e|play|manage|lead|belong to|report to|suffer from|freelance)"
                rf" {_THING}",
                rf"{_I_DO}(?:work (?!(?:out|it|this|that|through)\b)|run (?:an?|my own|our own|the \w+"
                r" (?:team|department)) )",
                rf"{_I}(?:do|can) not (?:drive|swim)\b",
                rf"{_I}(?:was|were|am) (?:born|raised)\b|{_I}grew up\b|{_I}drive an?\b|{_I}(?:studied|majored)\b",
                rf"{_I}have {_A}(?:lived|worked|taught|played|been \w+ing) .*\b(?:years?|decades?|months|since)\b",
                rf"{_I}have (?:had )?{_FEW}{_CONDITION}\b",
                rf"{_I}went to {_FEW}(?:university|college|school)\b",
                rf"{_I}(?:turned \d\d\b|used to (?:be an?|work|live|teach) )",
                rf"{_I}have an? {_FEW}(?:{_GEAR}|macbook|thinkpad|iphone|mac|car)\b",
                rf"{_I}(?:take|am on) {_FEW}(?:\d+ ?mg|medication|insulin|for my)\b",
                rf"{_I_DO}(?!{_LAPSE}\b|am\b)\w+ .*\b{_REGULARLY}",
                rf"my (?!\w+'s ){_FEW}{_TRAIT} (?:is|are) (?!(?:to (?:fix|get this)|that|not \w+ing)\b)",
                rf"my {_FEW}{_GEAR} (?:is an?|runs|uses|is {_NAME}|has \d)",
                r"as an? (?!(?:result|rule|test|start|first|next|side|follow|\w*example|reminder"
                rf"|workaround)\b){_FEW}\w+,? (?:i|we)\b",
                r"(?:\w+ ){1,4}(?:dad|mom|mum|parent|developer|engineer|student|teacher|nurse|designer|dev)(?: of"
                r" \w+)? here\b",
            ),
        ),
        (
            EVENTS,
            compiled(
                rf"{_I_DID}{_MILESTONE}\b(?! (?:it|this|that|the"
                r" (?:file|code|function|table)s?|on)\b)(?<!moved)(?<!joined)",
                rf"{_I_DID}(?:moved (?:back )?(?:to|into|from|in with)|joined) (?:{_PLACE}|a new|an? \w+"
                r" (?:club|team|gym))",
                rf"{_I_AM}(?:getting (?:married|divorced)|expecting (?:a baby|twins|our)|planning (?:a|my|our)"
                rf" {_FEW}{_OCCASION}|(?:moving|relocating) to {_PLACE})",
                rf"(?:my|our) {_FEW}{_KIN}s? (?:{_NAME} )?{_A}(?:has {_A})?(?:{_MILESTONE}|died|passed away|was"
                r" born)\b",
            ),
        ),
        (
            ENTITIES,
            compiled(
                rf"(?:my|our) {_FEW}{_KIN}s?(?:'s \w+)?,? (?:{_NAME},? ){{0,2}}{_A}{_STATIVE}(?!"
                r" (?:asking|telling|saying))",
                rf"(?:my|our) {_FEW}{_ASSET}s?(?:'s \w+)? (?:{_NAME} )?{_A}{_STATIVE}(?! (?:not )?\w+ing\b)",
                rf"(?:(?:my|our) {_FEW}\w+|the {_ASSET}) (?:is|are) (?:called|named) ",
                rf"the {_FEW}{_ASSET} (?:for|of|at|in) (?:my|our) {_FEW}{_STATIVE}",
                rf"{_PERSON}(?: is|,|'s) (?:my|our) {_FEW}(?:{_KIN}|{_ASSET})\b",
                rf"{_PERSON} (?:from \w+ )?(?:is|leads|manages|runs|owns|handles|approves|works)"
                r" .*\b(?:my|our|with me)\b",
                rf"{_I}have {_NUMBER} {_FEW}(?:{_KIN}s?|{_ANIMAL}s?|boys?|girls?)\b(?! (?:who|that) (?:says|asked))",
                rf"{_I}have {_NUMBER} {_FEW}(?:called|named) {_NAME}",
                rf"{_I_AM}(?:building|developing|writing|working on|making) .*\b(?:called|named) {_NAME}",
                rf"{_I_AM}(?:building|developing|writing|working on) (?:an?|my)"
                rf" {_FEW}(?:app|startup|novel|book|game|thesis|platform)\b",
            ),
        ),
    ),
    dated_event=compiled(
        rf"{_I}(?!{_CHORE}\b|{_ADVERB}\b)\w+",
        rf"(?:my|our) {_FEW}(?:{_KIN}|{_OCCASION}|{_ASSET})s?(?:'s)? (?!{_CHORE}\b)\w+",
        rf"the {_OCCASION} (?:is|was|starts|ends)\b",
    ),
    ahead=compiled(
        r"\b(?:will|going to|am|is|are|have an?|due|starts?|ends?|expires?|leaves?|fly|begins?|plan|turns?)\b"
    ),
    habit=compiled(rf"\b(?:{_REGULARLY}|{_HABIT}|birthday is|anniversary is)\b"),
    states=(
        (
            compiled(rf"^{_I_DID}(?:moved|relocated) (?:back )?(?:from {_PLACE} )?to (?P<what>{_PLACE})"),
            "I now live in {}.",
        ),
        (
            compiled(
                rf"^{_I_DID}(?:started (?:working |a new job |my new job )?at|got a (?:new )?job at) (?P<what>{_PLACE})"
            ),
            "I now work at {}.",
        ),
    ),
    sequel=compiled(rf"(?:he|she|his \w+|her \w+)(?:'s| {_A}{_STATIVE})"),
    choice=compiled(
        r"\b(?:do you (?:prefer|like|use)|would you rather use)[:,]? ([\w+# -]{1,30}?),? or ([\w+# -]{1,30})\?"
    ),
    chosen="I prefer {}.",
)

ORDER = re.compile(
    r"(?:please )?(?:remember|keep in mind|bear in mind|for future reference)(?: that |[:,] )", re.IGNORECASE
)
"""Asks for what follows to be kept, whatever its form."""
