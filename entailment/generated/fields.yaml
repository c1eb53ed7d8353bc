# Vocabulary by field. Each field belongs to one split. Entries are separated by commas, and verbs are in their
# base form ("was" and "did" mark the past). No two entries of a field are synonyms or opposites.
# twins: look-alike pairs. clauses: subject/verb. comparatives: more/less. amounts: verb/unit/largest value.
names:
  train: Amara, Bilal, Chen, Dmitri, Elif, Farid, Greta, Hiro, Imani, Jonas, Keiko, Luis, Mirela, Nadia, Omar, Priya, Quentin, Rosa, Sven, Tariq, Uma, Viktor, Wanda, Ximena, Yusuf, Zofia, Maria, Mario, Daniel, Daniela, John, Joan, Peter, Petra, Laura, Lauren, Ms Okafor, Mr Lindqvist, Dr Rao, James, Emily, Kwame, Sarah, Tom, Lucy
  dev: Anouk, Baraka, Carmen, Dario, Esther, Femi, Gustav, Hana, Ivan, Ivana, Jamal, Mr Castillo, Oliver, Olivia
  test: Aiko, Bruno, Celia, Dinesh, Edith, Florin, Gemma, Hassan, Julia, Julian, Ms Petrov, Leila, Marek, Ngozi
# From the smallest to the largest.
places:
  train:
    - Porto, Graz, Kyoto, Tartu, Cusco, Leeds, Mombasa, Pune, Tampere, Quito, Bergen, Oakfield, Oakford, Millbrook, Eastwick, Toledo
    - Tuscany, Bavaria, Kerala, Ontario, Galicia, Yorkshire, Hokkaido, Texas, the Lake District, the northern province
    - Austria, Australia, Chile, China, Kenya, Norway, Niger, Nigeria, Japan, Canada, Portugal, India, France
    - Europe, Asia, Africa, South America, the tropics, the trade zone
  dev:
    - Ghent, Accra, Busan, Cork, Redcliff, Salta
    - Flanders, Saxony, Alberta, Patagonia
    - Iceland, Ireland, Ghana, Brazil, Korea
    - Oceania, the customs union, the Arctic
  test:
    - Brno, Hue, Malmo, Izmir, Stonegate, Perth
    - Moravia, Andalusia, Oregon, Sumatra
    - Slovakia, Slovenia, Vietnam, Mexico, Egypt
    - North America, the southern hemisphere, the treaty area
parts:
  train:
    - the spring, the gasket, the bolt, the needle, the chip, the nucleus, the hinge, the footnote, the blade, the wire
    - the valve, the piston, the dial, the circuit, the cell, the shutter, the paragraph, the rotor, the bracket
    - the pump, the engine, the panel, the tissue, the window, the chapter, the turbine, the frame
    - the tractor, the ship, the factory, the organ, the tower, the manual, the power station
  dev:
    - the reed, the peg, the key, the string
    - the mouthpiece, the fingerboard, the pedal
    - the clarinet, the cello, the harp
    - the exhibit, the collection, the estate
  test:
    - the tile, the rafter, the brick, the pane
    - the roof, the arch, the skylight
    - the chapel, the gatehouse, the annex
    - the abbey, the castle, the campus
fields:
  workplace:
    split: train
    people: true
    nouns: manager, engineer, intern, contractor, accountant, volunteer, shareholder, supervisor, apprentice, driver, cyclist, student, teacher, pilot, baker, musician, graduate, commuter, parent, subscriber, gardener, librarian, electrician, translator, cousin of Ada, friend of Ben, fan of jazz, neighbour of Ida
    adjectives: punctual, bilingual, insured, salaried, certified, ambitious, retired, married, patient, left-handed, experienced, generous, tired, careful, famous, vegetarian
    verbs: work at night, wear a badge, speak Italian, own a van, receive a bonus, attend the meeting, pay dues, play chess, take the train, drink coffee, have a parking space, get a discount, read the newsletter, can swim, can sign contracts, be on leave, be eligible for a pension, was promoted, did pass the exam, did finish the course
    actions: enter the archive, use the lift, park in the yard, work from home, approve expenses, wear a helmet, submit a report, book a room, take the test, open the safe
    twins: employer/employee, trainer/trainee, interviewer/interviewee, painter/printer, waiter/writer, banker/barber
    relations: supervise, trust, admire, report to, work with, know, train, recommend, pay
    comparatives: be taller than/be shorter than, be older than/be younger than, earn more than/earn less than, did arrive after/did arrive before, run faster than/run slower than
    amounts: earn/$/9000, be/years old/90, work/hours a week/70, have/days of leave/50, did score/points/200, be/cm tall/210
    dates: was hired, did apply, was trained, did move house, did register, was paid
    clauses: the office/be closed, the train/be late, the meeting/start on time, the budget/be approved, the printer/jam, it/rain, the shop/open, prices/rise, the phone/ring, the guests/leave, the match/be cancelled, the road/be icy, sales/fall, the oven/be on, the bread/burn, the lights/go out, the staff/receive a warning
  law:
    split: train
    people: true
    nouns: tenant, witness, juror, citizen, landlord, creditor, trustee, guardian, taxpayer, applicant, attorney, director, heir, resident, voter, notary, defendant, guarantor, partner, officer, licence holder, claimant
    adjectives: liable, exempt, bankrupt, registered, eligible, negligent, sworn, accredited, impartial, convicted, represented, self-employed
    verbs: owe rent, hold a licence, pay tax, have a criminal record, receive legal aid, own land, face a fine, keep records, qualify for a refund, be under oath, be entitled to compensation, be in breach of contract, did sign the lease, did give notice, was arrested, did miss the hearing, can appeal
    actions: vote, sublet the flat, inspect the file, testify, file a claim, leave the country, sell the property, attend the trial, disclose the fee, carry a passport
    twins: lessor/lessee, licensor/licensee, payer/payee, grantor/grantee, mortgagor/mortgagee, donor/donee
    relations: represent, sue, employ, advise, owe money to, accuse, insure, vouch for
    comparatives: owe more than/owe less than, did testify after/did testify before, be richer than/be poorer than
    amounts: owe/£/20000, did pay/euros/5000, own/shares/900, did serve/months/60, did claim/$/80000
    dates: was notified, did file the appeal, did resign, was charged, did return the keys, was summoned
    clauses: the contract/be void, the court/grant the order, the deposit/be returned, the lease/end, the jury/agree, interest/accrue, the appeal/succeed, the notice/be valid, the parties/settle, a penalty/apply, the will/be witnessed, the goods/arrive damaged, the insurer/pay, the case/go to trial, the fee/be waived
  medicine:
    split: train
    people: true
    nouns: nurse, smoker, outpatient, surgeon, carrier, athlete, pharmacist, veteran, twin, caregiver, midwife, participant, paramedic, therapist, blood donor, traveller
    adjectives: diabetic, vaccinated, anaemic, contagious, asthmatic, immune, dehydrated, dizzy, conscious, sedated, allergic, overweight
    verbs: have a fever, take aspirin, cough, wear a mask, receive insulin, have a rash, stay overnight, sleep badly, exercise daily, get a booster, be at risk, be in quarantine, be allergic to penicillin, did test positive, was referred, can walk unaided, have high blood pressure
    actions: give blood, go home, join the study, drive, prescribe opioids, fast overnight, enter the ward, take the tablets, lift weights
    twins: neurologist/urologist, radiologist/cardiologist, optician/obstetrician, psychologist/physiologist
    relations: treat, examine, care for, consult, assist, monitor, share a room with
    comparatives: be heavier than/be lighter than, did recover after/did recover before, be stronger than/be weaker than
    amounts: weigh/kg/140, take/mg a day/900, have a pulse of/beats a minute/180, did wait/minutes/240, did lose/ml of blood/900
    dates: was admitted, was scanned, did fall ill, was tested, did start treatment, did travel
    clauses: the wound/heal, the fever/return, the scan/be clear, the dose/be doubled, the swelling/subside, the infection/spread, the pulse/drop, the operation/be postponed, the pain/persist, the sample/be contaminated, the kidneys/fail, the airway/narrow, the doctor/be called, the symptoms/improve
  animals:
    split: train
    things: the specimen, the hatchling, the stray, Biscuit, Pepper, Juno, Mango, Pickle, Ziggy, the newcomer, Nala, Otto
    nouns: heron, otter, lizard, beetle, amphibian, rodent, predator, insect, vertebrate, fish, whale, spider, marsupial, owl, frog, snail, herbivore, primate, salmon, moth, crab, goose, wolf, parrot, scavenger, mollusc, turtle
    adjectives: nocturnal, venomous, aquatic, striped, migratory, endangered, territorial, tame, warm-blooded, spotted, agile, solitary
    verbs: have gills, build nests, hibernate, breathe air, have feathers, feed on nectar, dig burrows, shed skin, have a backbone, store food, hunt at dusk, produce silk, can fly, can climb trees, have six legs, be active in winter, carry parasites
    twins: mole/vole, hare/mare, boar/boa, wasp/asp, gull/bull, crow/crane
    relations: hunt, follow, avoid, fear, groom, compete with, prey on
    comparatives: be faster than/be slower than, be heavier than/be lighter than, did hatch after/did hatch before
    amounts: weigh/grams/950, be/cm long/300, sleep/hours a week/140, have/teeth/80, can jump/inches/90
    dates: was tagged, was released, was weighed, did moult, was photographed
    clauses: the pond/dry up, the frogs/leave, the herd/move north, food/be scarce, the ice/melt, the eggs/hatch, the population/grow, the forest/burn, the tide/turn, the bees/swarm, the river/be polluted, the flowers/bloom, it/snow, the algae/spread
  machines:
    split: train
    things: the device, the prototype, unit 7, unit 17, the spare, the old model, the new model, machine A, machine B, the replacement, node 4, the import
    nouns: router, sensor, server, compressor, battery, motor, laptop, generator, switch, heater, drone, scanner, appliance, robot, gateway, transmitter, tool, camera, controller, vehicle, amplifier
    adjectives: wireless, portable, faulty, waterproof, encrypted, calibrated, obsolete, grounded, rechargeable, automatic, noisy, fragile, expensive
    verbs: overheat, use electricity, have a fuse, send alerts, run Linux, require a password, store logs, vibrate, draw current, contain copper, accept updates, be under warranty, be connected to the network, was recalled, did fail the inspection, can restart remotely, have a backup
    twins: inverter/converter, encoder/decoder, printer/plotter, transistor/transformer, modem/module
    relations: power, control, depend on, send data to, cool, back up, interfere with
    comparatives: be louder than/be softer than, cost more than/cost less than, was built after/was built before, be wider than/be narrower than
    amounts: draw/watts/3000, cost/$/2500, weigh/kg/400, store/GB/512, run at/degrees Celsius/120, be/mm wide/800
    dates: was shipped, was inspected, did break down, was patched, was sold, was installed
    clauses: the alarm/sound, the fuse/blow, the fan/stop, the disk/be full, the build/fail, the pressure/rise, the door/lock, the backup/run, the cache/be cleared, the motor/stall, the signal/be lost, the tank/leak, the tests/pass, the system/reboot, the light/blink, the belt/slip
  materials:
    split: train
    things: the sample, sample A, sample B, the residue, the deposit, the powder, the fragment, the coating, batch 12, batch 21, the extract
    nouns: metal, mineral, acid, polymer, crystal, alloy, solvent, conductor, fuel, gas, salt, ceramic, compound, catalyst, rock, isotope, pigment, oxide, protein, fertiliser, plastic
    adjectives: magnetic, soluble, brittle, toxic, flammable, porous, radioactive, organic, dense, corrosive, stable, elastic, synthetic
    verbs: conduct heat, dissolve in water, contain carbon, reflect light, rust, float, react with oxygen, absorb moisture, expand when heated, scratch glass, give off fumes, melt easily, can be recycled, be stored in oil, have a high density
    twins: alkane/alkene, sulfate/sulfite, nitrate/nitrite, chloride/chlorate, silicate/silicide, ester/ether
    relations: stain, contaminate, attract, corrode, stick to, displace
    comparatives: be harder than/be softer than, be warmer than/be cooler than, was made after/was made before
    amounts: melt at/degrees/1500, weigh/mg/900, contain/percent iron/95, take up/litres/60, cost/€/700
    dates: was collected, was analysed, was sealed, was labelled, did change colour
    clauses: the water/boil, the solution/turn cloudy, the temperature/fall, the gas/expand, the metal/bend, crystals/form, the flame/go out, the reaction/speed up, heat/be released, the vapour/condense, the soil/erode, the magnet/move, the current/flow, the sun/shine, the balloon/burst
  paperwork:
    split: train
    things: the document, the request, the order, the application, item 3, item 30, the submission, the first letter, the second letter, the enclosure
    nouns: invoice, receipt, contract, certificate, voucher, ticket, warrant, form, claim, policy, deed, memo, record, petition, report, parcel, visa
    adjectives: confidential, overdue, binding, urgent, refundable, taxable, valid, handwritten, complete, transferable, official, late
    verbs: bear a stamp, require a signature, incur a fee, go to the auditor, have a barcode, count as evidence, list a price, be kept on file, be subject to review, was rejected, was sent by post, can be cancelled, qualify for free delivery
    twins: bill/will, lease/release, notice/note, draft/drawing, statute/statement
    relations: replace, cite, amend, refer to, accompany, override
    comparatives: be longer than/be shorter than, did arrive after/did arrive before, be worth more than/be worth less than
    amounts: be worth/$/10000, have/pages/400, weigh/grams/2000, did take/days/120, total/pounds/3000
    dates: was signed, did lapse, was extended, was received, was paid, did fall due, was stamped
    clauses: the payment/clear, the account/be frozen, the order/ship, the form/be signed, a refund/be issued, the deadline/pass, the customer/complain, the audit/begin, the card/be declined, the stock/run out, a reminder/be sent, the bank/charge a fee
  arts:
    split: dev
    people: true
    nouns: sculptor, dancer, poet, curator, violinist, critic, actor, patron, novelist, soloist, collector, composer, usher, potter, understudy
    adjectives: talented, prolific, modest, eccentric, acclaimed, diligent, shortlisted, superstitious, self-taught, witty
    verbs: rehearse on Sundays, rent a studio, sing in tune, tour abroad, sketch outdoors, have an agent, collect royalties, be in the cast, did win a prize, can sight-read, teach a class
    actions: go backstage, touch the exhibits, audition, record the show, bring a guest, wear a costume
    twins: singer/signer, auditor/editor, flautist/florist, mime/mimic
    relations: inspire, imitate, coach, envy, perform with
    comparatives: be more popular than/be less popular than, did bow after/did bow before
    amounts: charge/francs/900, did sell/prints/300, practise/minutes a day/400
    dates: did debut, was interviewed, was nominated, did emigrate
    clauses: the curtain/lift, the audience/applaud, the gallery/be crowded, the varnish/dry, the choir/sing, the reviews/be good, the tickets/sell out, the spotlight/flicker, the premiere/be delayed, the orchestra/tune up
  plants:
    split: dev
    things: the seedling, the cutting, the hybrid, lot 5, lot 15, the graft, the sapling, the find
    nouns: fern, shrub, orchid, conifer, weed, vine, herb, cactus, legume, perennial, lily, cereal, succulent, palm
    adjectives: evergreen, edible, thorny, hardy, fragrant, invasive, variegated, wilted, native, medicinal
    verbs: bear fruit, tolerate shade, flower in May, have deep roots, fix nitrogen, attract butterflies, thrive in clay, release spores, be prone to mildew, was pruned, can survive drought
    twins: beech/birch, alder/elder, pea/pear, lime/lilac
    relations: shade, shelter, crowd out, grow beside, pollinate
    comparatives: be higher than/be lower than, did sprout after/did sprout before
    amounts: stand/feet high/90, yield/pods/300, sell for/yen/5000
    dates: was sown, was repotted, was sprayed, did blossom
    clauses: the frost/come early, the harvest/be poor, the roots/rot, the buds/swell, the greenhouse/be heated, aphids/appear, the compost/steam, the hedge/thicken, the well/run dry, the leaves/curl
  sport:
    split: test
    people: true
    nouns: referee, sprinter, goalkeeper, captain, rower, climber, amateur, medallist, fencer, spectator, skier, substitute, archer, jockey, steward
    adjectives: injured, suspended, unbeaten, seeded, muscular, disciplined, sponsored, confident, homesick, versatile
    verbs: warm up early, belong to a club, hold a record, jog to work, stretch after races, have a locker, travel with the squad, be in the final, did break a rule, can dive, follow a diet
    actions: compete, use the sauna, lodge a protest, change lanes, skip practice, join the relay
    twins: skater/skipper, bowler/boxer, diver/dealer, racer/pacer
    relations: challenge, tackle, cheer for, mentor, spar with
    comparatives: be quicker than/be slower than, did finish after/did finish before
    amounts: did throw/metres/95, did win/matches/60, did raise/rupees/9000
    dates: did qualify, was selected, did turn professional, was fined
    clauses: the whistle/be blown, the pitch/be muddy, the crowd/roar, the race/be rerun, the wind/pick up, the flag/be raised, the team/be relegated, the clock/run down, the fans/celebrate, the net/tear
  transport:
    split: test
    things: the Aurora, the Meridian, the Osprey, the charter, the wreck, number 9, number 19, the latest arrival
    nouns: ferry, tanker, yacht, barge, trawler, tug, liner, freighter, schooner, catamaran, icebreaker, lifeboat, dredger, cruiser
    adjectives: seaworthy, anchored, overloaded, rusty, armoured, refrigerated, foreign, unmanned, leaky, streamlined
    verbs: burn diesel, fly a pennant, have radar, cross the strait, haul grain, dock at noon, sail in fog, be due for a refit, was impounded, can enter the canal, take passengers
    twins: cutter/clipper, punt/pontoon, ketch/kayak
    relations: tow, escort, overtake, signal to, refuel
    comparatives: be newer than/be older than, did depart after/did depart before
    amounts: displace/tonnes/9000, cruise at/knots/45, have/cabins/300
    dates: was launched, was repainted, did run aground, was surveyed
    clauses: the harbour/be blocked, the fog/clear, the cargo/shift, the crew/strike, the beacon/flash, the sea/be calm, the anchor/drag, the lock/be drained, the crossing/take longer, the mast/snap
