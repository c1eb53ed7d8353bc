"""Worded steps, model-labelled. Each table gives premises, and under them conclusions with their marks."""

import re

import pytest

from entailment.sentences import plain
from reward_servers.logic.deduction import Outcome, decide

ALLOWED = {
    "+": {Outcome.PROVED},
    "!": {Outcome.REFUTED},
    "x": {Outcome.CONTRADICTORY},
    "-": {Outcome.FALLACY},
    "?": {Outcome.FALLACY, Outcome.OPEN},  # it does not follow, and may be left to the model
    "~": {Outcome.PROVED, Outcome.OPEN},  # it is fair, and may be left to the model
}
TABLES = {
    "kinds": """
        A bat is a kind of animal. A bird is a kind of animal. Every bird lays eggs.
            - A bat lays eggs.
        A kestrel lays eggs. Every reptile lays eggs.
            - A kestrel is a reptile.
        A kestrel is a kind of bird. Every bird lays eggs. Every mammal gives milk.
        A cow is a kind of mammal.
            - A kestrel gives milk.
            + A cow gives milk.
            + A kestrel lays eggs.
        Every wumpus is a zorb. Zorbs are not shiny. Fae is a wumpus.
            + Fae is not shiny.
            ! Fae is shiny.
        Whales are mammals. Mammals are warm-blooded animals.
            + Whales are warm-blooded.
            + Whales are animals.
        Every prime number is a natural number. Each natural number is an integer. 7 is a prime number.
            + 7 is an integer.
    """,
    "quantifiers": """
        Bob is a tenant. Bob is insured.
            ? A tenant is insured.
        All poets are dreamers. Some dreamers are fools.
            - Some poets are fools.
        All poets are dreamers. Some poets are fools.
            + Some fools are dreamers.
            - All fools are dreamers.
            ! No fools are dreamers.
        No reptiles are mammals. All snakes are reptiles.
            + No snakes are mammals.
            + No mammals are snakes.
            ! Some snakes are mammals.
            - All reptiles are snakes.
        Some bankers are not runners. All joggers are runners.
            + Some bankers are not joggers.
            - Some joggers are not bankers.
            - No bankers are joggers.
        All A are B. All B are C.
            + All A are C.
            - All C are A.
        Most nurses are women. Kim is a nurse.
            - Kim is a woman.
        Few pilots are smokers. Ann is a pilot.
            ? Ann is a smoker.
            ? Ann is not a smoker.
        Many birds do not swim.
            ? Many birds swim.
            + Some birds do not swim.
        Only doctors and nurses may enter. Ann may enter.
            - Ann is a doctor.
            + Ann is a doctor or a nurse.
        Noor is a visitor. Visitors are not members. Only members may borrow a laptop.
        Visitors may borrow a book.
            ! Noor may borrow a laptop.
            + Noor may borrow a book.
            + Noor may not borrow a laptop.
        All people can vote. Rex is a dog.
            ? Rex can vote.
        All that glitters is not gold. The ring glitters.
            ? The ring is not gold.
        Mosquitoes kill millions of people. Zed is a mosquito.
            ? Zed kills millions of people.
        A server is down. Atlas is a server.
            ? Atlas is down.
        A nurse is a job. Ann is a nurse.
            ? Ann is a job.
    """,
    "conditionals": """
        Ann does not care if Bob dances. Ann cares.
            ? Bob does not dance.
        Ann takes an umbrella just in case it rains. Ann takes an umbrella.
            ? It rains.
        The pipe is frozen. If the pipe is frozen, the pipe cracks. If the pipe cracks, water escapes.
        If the drain overflows, the cellar floods.
            - The cellar floods.
            + Water escapes.
        If it rains, the street is wet. The street is wet.
            - It rains.
        If it rains, the street is wet. It does not rain.
            - The street is not wet.
        If it rains, the street is wet. The street is not wet.
            + It does not rain.
        The alarm rings only if the door is open. The door is open.
            - The alarm rings.
        The alarm rings only if the door is open. The alarm rings.
            + The door is open.
        The contract is void unless it is signed. The contract is not signed.
            + The contract is void.
        The contract is void unless it is signed. The contract is signed.
            - The contract is void.
            - The contract is not void.
        If P, then Q. Not Q.
            + Not P.
        If interest rates rise, house prices fall. Interest rates do not rise.
            - House prices do not fall.
        If interest rates rise, house prices fall. House prices do not fall.
            + Interest rates do not rise.
        No person may enter unless they have a pass. Ann has no pass.
            + Ann may not enter.
        The bridge is finished. The bridge is not finished. A bridge that is finished is open.
            x The bridge is open.
    """,
    "named conditions": """
        No cat is a dog, and vice versa. Tweety is not a dog.
            ? Tweety is a cat.
        Being a fan of Arsenal is necessary for being a critic of Chelsea. Lee is a critic of Chelsea.
            + Lee is a fan of Arsenal.
        Being a fan of Arsenal is necessary for being a critic of Chelsea. Lee is a fan of Arsenal.
            - Lee is a critic of Chelsea.
        Being a fan of Arsenal is sufficient for not being a critic of Chelsea. Lee is a critic of Chelsea.
            + Lee is not a fan of Arsenal.
            ! Lee is a fan of Arsenal.
        To be eligible, an applicant must be a resident. Ann is an applicant. Ann is eligible.
            + Ann is a resident.
        To be eligible, an applicant must be a resident. Ann is an applicant. Ann is a resident.
            - Ann is eligible.
        Being rich is not sufficient for being happy. Ann is rich.
            ? Ann is happy.
            ? Ann is not happy.
        Every uncle of Al is a son of Bo, and vice versa. Cy is a son of Bo.
            + Cy is an uncle of Al.
    """,
    "lists": """
        Ann neither smokes nor drinks at work.
            ? Ann does not smoke.
        All senior doctors and nurses are exempt. Bob is a nurse.
            ? Bob is exempt.
        Either the disk is full or the network is down. The disk is not full.
            + The network is down.
        Either the disk is full or the network is down. The disk is full.
            ? The network is not down.
        Neither Ann nor Bob is a lawyer. Every judge is a lawyer.
            + Bob is not a judge.
        Whoever is neither a niece of Sue nor a sister of Tara is an aunt of Vera.
        It is not the case that Joy is an aunt of Vera.
            + Joy is a niece of Sue or a sister of Tara.
            - Joy is a niece of Sue.
        Ann speaks French or German. Ann does not speak French.
            + Ann speaks German.
        Ann and Bob can lift the piano.
            ? Ann can lift the piano.
        Ann sells apple and orange juice.
            ? Ann sells apple.
        Ann does not drink and drive.
            ? Ann does not drink.
        Ann is anything but honest.
            ? Ann is honest.
        Ann is no longer a student and a waitress.
            ? Ann is a waitress.
        Parents let children eat and drink milk. Ann is a parent.
            ? Ann drinks milk.
        The lights flash and the siren sounds in case of fire.
            ? The lights flash.
        It is not true that Ann is guilty and Bob is innocent.
            - Bob is innocent.
            - Ann is not guilty.
    """,
    "frames": """
        Ann believes that the earth is flat.
            - The earth is flat.
        Ann believes that Bob is a spy. Whatever Ann believes is true.
            ~ Bob is a spy.
        Ann knows that Bob is a spy.
            ~ Bob is a spy.
        It is a myth that bats are blind and owls are wise.
            - Owls are wise.
            - Bats are blind.
        The witness testified the car was red and the driver was drunk.
            ? The driver was drunk.
        The brochure boasts the hotel is quiet and the beach is clean.
            ? The beach is clean.
        In the novel, Paris is a ruin and London is a desert.
            ? London is a desert.
        Bob is a spy and Carl is a thief, Ann claims.
            ? Bob is a spy.
        Ann is sure Bob is rich and Cy is poor.
            ? Cy is poor.
        It is doubtful that Ann is guilty and Bob is innocent.
            - Bob is innocent.
        Tomorrow Ann is away and Bob is busy.
            ? Bob is busy.
    """,
    "modifiers": """
        Bob is a former senator. Every senator is a lawmaker.
            - Bob is a lawmaker.
            - Bob is a senator.
        Max is a self-proclaimed doctor.
            ? Max is a doctor.
        Max is a disbarred lawyer. Every lawyer may practise law.
            ? Max may practise law.
        Dumbo is a small elephant. Every elephant is an animal.
            ? Dumbo is a small animal.
            + Dumbo is an animal.
            ? Dumbo is small.
        Ann is an experienced nurse. Ann is a pilot.
            ? Ann is an experienced pilot.
        Rex is a flying fox. Every fox is a canine.
            ? Rex is a canine.
        Ann has insufficient funds. Everyone who has funds can pay.
            ? Ann can pay.
        All smart, young people are nice. Erin is smart. Erin is young.
            + Erin is nice.
        All smart, young people are nice. Erin is smart. Erin is nice.
            - Erin is young.
        Ann is a criminal lawyer.
            ? Ann is a criminal.
    """,
    "modals and tense": """
        Visitors must not smoke. Ann is a visitor.
            + Ann must not smoke.
            ! Ann must smoke.
            ! Ann may smoke.
        Employees need not wear a tie. Ann is an employee.
            ? Ann must not wear a tie.
            + Ann does not have to wear a tie.
            ! Ann must wear a tie.
        Ann may be a spy. Every spy is a liar.
            - Ann is a liar.
            - Ann is a spy.
        The drug may cause nausea. The drug may not cause nausea.
            ~ The drug may cause nausea.
        Ann was a member. Every member may vote.
            ? Ann may vote.
        The server was down.
            ? The server is down.
        The server was down. The server is not down.
            + The server is not down.
        Ann will be a doctor. Every doctor has a degree.
            ? Ann has a degree.
    """,
    "relations": """
        Tomas lives in Dakar. Lima is located in Peru. Dakar is located in Senegal. Ines lives in Lima.
            - Tomas lives in Peru.
            + Tomas lives in Senegal.
            + Ines lives in Peru.
        Ann loves Bob.
            - Bob loves Ann.
            + Bob is loved by Ann.
            - Ann is loved by Bob.
        Oslo is north of Rome. Rome is north of Tunis.
            + Tunis is south of Oslo.
            ! Tunis is north of Oslo.
        Ann has a passport. Every passport is a document.
            + Ann has a document.
        Ann lacks a passport. Every passport is a document.
            ? Ann lacks a document.
        Ann draws a unicorn.
            ? There is a unicorn.
        Ann is in pain. Pain is in the dictionary.
            - Ann is in the dictionary.
        Ann is taller than Bob. Bob is taller than Cy.
            + Ann is taller than Cy.
            ! Cy is taller than Ann.
            + Cy is shorter than Ann.
        Ann is taller than Bob. Cy is taller than Bob.
            - Ann is taller than Cy.
    """,
    "pronouns": """
        If a user opens a file, it is locked. Ann is a user. Ann opens a file.
            ? Ann is locked.
        If a dog bites a man, he is hurt. Rex is a dog. Rex bites a man.
            ? Rex is hurt.
        If Ann calls Beth, she is happy. Ann calls Beth.
            ? Ann is happy.
        If something chases the cat then the cat is big. The dog chases the cat.
            + The cat is big.
        Ann likes his car.
            ? Ann likes her car.
        If anyone is late, the meeting is delayed. Ann is late.
            + The meeting is delayed.
    """,
    "amounts": """
        Ann is over 18. Anyone who is 19 or older may drive.
            ~ Ann may drive.
        The parcel weighs 12 kg. Any parcel that weighs more than 10 kg needs a label.
            + The parcel needs a label.
        The parcel weighs 10 kg. Any parcel that weighs more than 10 kg needs a label.
            - The parcel needs a label.
        The parcel weighs 900 g. Any parcel that weighs more than 10 kg needs a label.
            - The parcel needs a label.
        The parcel weighs 12 lb. Any parcel that weighs more than 10 kg needs a label.
            ? The parcel needs a label.
        Ann is 17 years old. Anyone who is at least 18 years old may vote.
            - Ann may vote.
        Ann is 17. Only people aged 18 or over may vote.
            ! Ann may vote.
        The file is 5 GB. Files larger than 100 MB are rejected.
            + The file is rejected.
        The file is 500 KB. Files larger than 100 MB are rejected.
            ? The file is rejected.
        Ann bought 3 apples. Ann bought 2 apples.
            ~ Ann bought 5 apples.
        The version is 3.9. Any version above 3.10 is supported.
            ? The version is supported.
        The drug is safe below 50 mg.
            ? The drug is safe below 500 mg.
        The lift holds up to 8 people.
            ? The lift holds at most 20 people.
        12 is divisible by 4.
            ~ 12 is divisible by 2.
    """,
    "times": """
        Ann visited Rome in 1990.
            ? Ann did not visit Rome in 1991.
        The permit expired on 10 June 2025. The permit was renewed on 2 June 2025.
        A permit that is renewed after it expired is renewed late.
            - The permit was renewed late.
        The permit expired on 10 June 2025. The permit was renewed on 12 June 2025.
        A permit that is renewed after it expired is renewed late.
            + The permit was renewed late.
        The claim was filed on 3 March 2024. Claims filed before 1 April 2024 are valid.
            + The claim is valid.
        The claim was filed on 3 May 2024. Claims filed before 1 April 2024 are valid.
            - The claim is valid.
        The war ended in 1945. The treaty was signed in 1951.
            + The war ended before the treaty was signed.
            ! The treaty was signed before the war ended.
        The museum admits visitors before 5 pm.
            ? The museum admits visitors before 7 pm.
        The shift starts at 11 pm. The shift ends at 6 am.
            ? The shift ends before it starts.
        Ann was born on 01/02/2000.
            ? Ann was born on 1 February 2000.
        Ann left before she signed.
            ? Ann signed.
    """,
    "names": """
        Jon is a nurse. Every nurse is insured.
            - John is insured.
        Server A is down. If server B is down, the site is slow.
            - The site is slow.
        Ann takes vitamin A daily.
            ? Ann takes vitamin daily.
        Ann knows C++.
            ? Ann knows C.
            ? Ann knows C#.
        May is a nurse. Every nurse is insured.
            + May is insured.
    """,
    "everyday steps": """
        Smoking causes cancer. Cancer causes pain.
            ~ Smoking causes pain.
        Ann is a friend of Bob.
            ~ Bob is a friend of Ann.
        Even experts make mistakes. Ann is an expert.
            ~ Ann makes mistakes.
        Ann has 3 apples. Ann buys 2 apples.
            ~ Ann has 5 apples.
        Unicorns are white.
            ~ Some unicorns are white.
    """,
}


def steps(table):
    for given, marked in re.findall(r"((?:^ {8}\S.*\n)+)((?:^ {12}.*\n)+)", table, re.MULTILINE):
        premises = re.split(r"(?<=\.)\s+", given.strip())
        for line in marked.splitlines():
            yield premises, *line.split(maxsplit=1)


@pytest.mark.parametrize(
    ("premises", "mark", "conclusion"),
    [pytest.param(*step, id=f"{name}: {step[2]}") for name, table in TABLES.items() for step in steps(table)],
)
def test_a_worded_step_gets_its_outcome(premises, mark, conclusion):
    decision = decide([plain(premise) for premise in premises], plain(conclusion))
    assert decision.outcome in ALLOWED[mark], decision.readings
