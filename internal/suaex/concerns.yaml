# What people care about in many kinds of product and service. The sentences are model-written.
# name is what a found category is called. A user's category gets the entry's words and sentences if its name is
# the entry's, or is under "also". words are its reference words, and the aspects that it is found by.

- name: price
  also: [cost, value, pricing, value for money, affordability]
  words: [price, value, cost, money, deal, bargain, rate, price point, price tag, discount, expensive, overpriced, worth, dollar, $]
  like: [It is too expensive for what you get., A great deal for the price., Not worth the money., I paid only $20 for it.,
    You can buy the same for much less elsewhere., It was cheap and affordable., They charge too much for so little.,
    It is not worth the monthly fee., I cannot believe they charge $40 for this., It is worth less than what they are charging.]
- name: billing
  also: [payment, charges, invoice, invoicing]
  words: [billing, bill, payment, fee, invoice, credit card, charged, billed, overcharge, renewal]
  like: [They charged my card twice., I was billed again after I cancelled., They took money from my account without asking.,
    It renewed automatically and I got charged., There were extra fees on the bill., The payment did not go through.,
    I am still being charged every month., I was charged for something I never received.]
- name: delivery
  also: [shipping, shipment, postage, dispatch]
  words: [delivery, shipping, shipment, ship, deliver, tracking, courier, delay, arrival]
  like: [It arrived two weeks late., The shipping was fast., My order never arrived., The package was lost in the mail.,
    It was delivered on time., I am still waiting for it to ship., They sent it to the wrong address., It was damaged in transit.,
    It took a month to get here., It always comes late.]
- name: packaging
  also: [packing]
  words: [packaging, package, packing, wrapping, wrapper]
  like: [It was well packaged., It came loose with no padding., The carton was crushed and torn open.,
    Everything was nicely wrapped., The bottle had leaked all over the package.]
- name: order accuracy
  also: [missing items, wrong item, accuracy]
  words: [description, missing, advertised, misleading]
  like: [Some of the items were missing., I received the wrong thing., It is not as described., It did not come with everything in the picture.,
    What I got is not what I ordered., They sent one that was already used.]
- name: support
  also: [customer service, customer support, customer care, tech support, service, warranty]
  words: [support, service, customer service, customer support, tech support, warranty, seller, company, response, representative]
  like: [I contacted the company and nobody replied., Customer service was very helpful., They sent a replacement right away.,
    I was on hold with support for an hour., The warranty did not cover the repair., I emailed the seller about the problem.]
- name: returns
  also: [refund, exchange, support, customer service]
  words: [return, refund, return policy, exchange]
  like: [I had to send it back., They refused to give me a refund., Returning it was easy., I want my money back.]
- name: subscription
  also: [cancellation, cancelling, canceling, membership]
  words: [subscription, cancellation, membership, cancel, unsubscribe]
  like: [I cancelled my subscription., It is hard to cancel., I did not mean to sign up., I will not be renewing.,
    I stopped the monthly deliveries.]
- name: staff
  also: [service, personnel, employee]
  words: [staff, service, waiter, waitress, server, manager, employee, front desk, reception, concierge, bartender, rude, friendly]
  like: [The staff were friendly and helpful., She was rude to us., We waited ages to be served., The service was excellent.,
    The manager came over to apologise.]
- name: quality
  also: [build quality, build, construction, workmanship, craftsmanship]
  words: [quality, build quality, construction, build, workmanship, stitching, flimsy, sturdy, junk, defective]
  like: [It is very well made., The quality is poor., It feels cheap and flimsy., It is solid and sturdy.,
    It was defective out of the box., It fell apart., Cheaply made junk.]
- name: durability
  also: [reliability, longevity, quality]
  words: [durability, reliability, durable, reliable]
  like: [It broke after two weeks., It stopped working within a month., It has held up well for years., It did not last long.,
    It is already wearing out and cracking., It still looks new after daily use.]
- name: materials
  also: [fabric]
  words: [material, fabric, leather, plastic, metal, cotton, rubber, wood, lining]
  like: [It is made of real leather., The fabric is thin., The material feels like plastic., It is lined with soft wool.]
- name: size
  also: [fit, sizing, dimensions]
  words: [size, fit, sizing, length, width, small, large, tight]
  like: [It fits perfectly., It is too small., It runs large so order a size down., It was bigger than I expected.,
    It is a snug fit., It is just the right size.]
- name: weight
  also: [portability]
  words: [weight, portability, heavy, lightweight, portable]
  like: [It is light and easy to carry., It is too heavy., It weighs almost nothing.]
- name: comfort
  also: [ergonomics]
  words: [comfort, comfortable, uncomfortable, comfy, cushion, hurt]
  like: [It is very comfortable., It hurts after an hour., I can wear it all day., It rubs and pinches.,
    It feels soft and cosy., It fits well and stays in place.]
- name: design
  also: [look, appearance, style, aesthetics]
  words: [design, look, style, appearance, color, finish, stylish, beautiful, ugly, cute]
  like: [It looks great., The design is sleek and stylish., It is ugly., I get compliments on it., It looks just like the picture.]
- name: colour
  also: [color, look, appearance, design]
  words: [colour, shade]
  like: [The color is lovely., It is darker than in the photo., I got the black one., The red is more of a brown.]
- name: ease of use
  also: [usability, ease, user friendliness, setup, installation]
  words: [ease of use, ease, setup, set up, instruction, manual, installation, control, button, interface, menu, navigation, intuitive]
  like: [It is easy to use., Setting it up took a minute., The instructions are confusing., The controls are hard to figure out.,
    The buttons are awkward to press., It is simple and intuitive.]
- name: performance
  also: [speed, hardware]
  words: [performance, speed, processor, cpu, ram, lag, slow, responsive]
  like: [It is fast and responsive., It is very slow., It lags and freezes., It takes ages to load., It performs well.]
- name: features
  also: [functionality, function]
  words: [feature, function, functionality, capability]
  like: [It has all the features I need., I wish it had more options., That function is missing., It can do a lot of things.]
- name: battery
  also: [battery life, charging, power, hardware]
  words: [battery, battery life, charger, charging, power, recharge]
  like: [The battery lasts all day., It will not hold a charge., It charges quickly., It runs out of power in two hours.]
- name: connectivity
  also: [connection, wifi, network, internet]
  words: [connectivity, connection, wifi, wi-fi, bluetooth, signal, internet, port, usb, pairing, connect, disconnect]
  like: [It keeps losing the connection., It paired with my phone at once., The wifi signal is weak., The range is only a few feet.,
    It will not connect.]
- name: screen
  also: [display, picture, image, picture quality, image quality, hardware]
  words: [screen, display, resolution, touch screen, touchscreen, brightness, graphic, picture quality, screen size]
  like: [The screen is bright and sharp., The picture is blurry., The display is hard to see in sunlight., The image has vivid colors.]
- name: sound
  also: [audio, sound quality, audio quality, hardware]
  words: [sound, audio, sound quality, speaker, volume, bass, tone, microphone]
  like: [The sound is clear., It is not loud enough., People cannot hear me., There is a lot of static., Music sounds rich and full.]
- name: noise
  also: [noise level, quietness]
  words: [noise, noisy, quiet]
  like: [It is very noisy., It is nice and quiet., It makes a loud rattling noise.]
- name: camera
  words: [camera, photo, lens, webcam]
  like: [The camera takes good photos., The pictures come out grainy., It records video well.]
- name: keyboard and mouse
  also: [keyboard, mouse, hardware]
  words: [keyboard, key, mouse, touchpad, trackpad, stylus]
  like: [The keyboard is nice to type on., The keys stick., The touchpad is jumpy.]
- name: storage
  also: [memory, hardware]
  words: [storage, memory, hard drive, sd card, card slot]
  like: [It has plenty of storage., It ran out of memory., The hard drive failed.]
- name: software
  also: [app]
  words: [software, app, application, program, update, operating system, os, browser, firmware, app store, bug]
  like: [The app keeps crashing., The last update broke it., There are plenty of apps to download., The software is buggy.]
- name: account
  also: [login, sign in]
  words: [account, login, password]
  like: [I cannot log in., It will not let me reset my password., My account was suspended.]
- name: advertising
  also: [ads, adverts]
  words: [ad, advertisement, advert, commercial]
  like: [There are too many ads., An advert pops up every minute., Half of the pages are advertisements.]
- name: content
  words: [content, article, story, writing, information, recipe, book]
  like: [The articles are interesting., The stories are well written., There is little worth reading.]
- name: selection
  also: [variety, assortment]
  words: [selection, variety, assortment, mix, theme]
  like: [There is a good variety., It is the same things every time., The selection is limited., I like the mix of different things.,
    You cannot choose what they ship you.]
- name: taste
  also: [flavor, flavour, food]
  words: [taste, flavor, flavour, delicious, tasty, bland, stale]
  like: [It tastes delicious., The flavor is bland., It is too sweet., It was stale.]
- name: smell
  also: [scent, aroma, odor, odour, fragrance]
  words: [smell, scent, aroma, odor, fragrance]
  like: [It smells wonderful., It has a strong chemical odor., The scent fades quickly.]
- name: food and drink
  also: [food, meal, dining, cuisine]
  words: [food, breakfast, restaurant, meal, dinner, lunch, buffet, drink, bar, dish, dessert, pizza, steak, salad, sandwich, soup]
  like: [The food was delicious., The chicken was dry and cold., Breakfast had plenty of choice., The portions are generous.,
    My burger was overcooked and greasy.]
- name: room
  also: [accommodation]
  words: [room, bed, bathroom, shower, suite, towel, pillow, accommodation]
  like: [The room was spacious., The bed was comfortable., The shower had no hot water., Our bathroom was tiny.]
- name: cleanliness
  also: [hygiene, housekeeping]
  words: [cleanliness, housekeeping, dirty, spotless, filthy]
  like: [Everything was spotless., It was dirty., There were stains and hair on the floor.]
- name: location
  words: [location, neighborhood, view, distance, parking]
  like: [The location is perfect., It is a short walk from the station., It is far from everything., It is close to shops and sights.]
- name: atmosphere
  also: [ambience, ambiance, decor]
  words: [atmosphere, ambience, ambiance, decor, vibe, lobby]
  like: [The atmosphere is cosy and romantic., The place was loud and crowded., The decor is beautiful.]
- name: facilities
  also: [amenities]
  words: [pool, beach, spa, gym, ground, pool area, elevator]
  like: [The pool was lovely., The gym is well equipped., The beach was clean and had plenty of chairs.]
