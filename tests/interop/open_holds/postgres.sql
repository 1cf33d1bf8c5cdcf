SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA nexus;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE nexus.agents (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
CREATE TABLE nexus.anchors (
    service text NOT NULL,
    size bigint NOT NULL,
    checkpoint text NOT NULL,
    anchor text NOT NULL
);
CREATE TABLE nexus.contents (
    "position" bigint NOT NULL,
    part text NOT NULL,
    sealed bytea NOT NULL
);
CREATE TABLE nexus.entries (
    "position" bigint NOT NULL,
    hashes bytea NOT NULL,
    trace_id text NOT NULL,
    "time" bigint NOT NULL,
    kind text NOT NULL,
    leaf text NOT NULL
);
CREATE TABLE nexus.escrows (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
CREATE TABLE nexus.head (
    single bigint NOT NULL,
    checkpoint text NOT NULL,
    version bigint NOT NULL,
    serial bigint NOT NULL,
    CONSTRAINT head_single_check CHECK ((single = 1))
);
CREATE TABLE nexus.jobs (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
CREATE TABLE nexus.marks (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
CREATE TABLE nexus.members (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
CREATE TABLE nexus.nonces (
    id bytea NOT NULL,
    kept_until bigint NOT NULL
);
CREATE TABLE nexus.notes (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
CREATE TABLE nexus.open_calls (
    "position" bigint NOT NULL,
    owner text,
    deadline bigint
);
CREATE TABLE nexus.peers (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
CREATE TABLE nexus.policies (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
CREATE TABLE nexus.projects (
    name text NOT NULL
);
CREATE TABLE nexus.reviews (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
CREATE TABLE nexus.schema_version (
    version bigint NOT NULL
);
CREATE TABLE nexus.secrets (
    name text NOT NULL,
    secret bytea NOT NULL
);
CREATE TABLE nexus.shared (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
CREATE TABLE nexus.slashes (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
CREATE TABLE nexus.spending (
    agent text NOT NULL,
    "time" bigint NOT NULL,
    total bigint NOT NULL
);
CREATE TABLE nexus.standings (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
CREATE TABLE nexus.tokens (
    hash text NOT NULL,
    role text NOT NULL,
    created bigint NOT NULL,
    scope text NOT NULL,
    expires bigint
);
CREATE TABLE nexus.tools (
    server text NOT NULL,
    name text NOT NULL,
    approved text NOT NULL,
    latest text NOT NULL,
    approved_definition text NOT NULL,
    latest_definition text NOT NULL
);
CREATE TABLE nexus.totals (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
CREATE TABLE nexus.transfers (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
CREATE TABLE nexus.wallets (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
COPY nexus.agents (number, name, owner, state, due, data) FROM stdin;
24137857967756	\N	\N	\N	1	{"id":"15f40873268c","name":"a","description":"","endpoint":"http://127.0.0.1:44737/a","protocol":"callback","model":null,"capabilities":[{"name":"law","description":"","input_schema":null,"output_schema":null,"price_per_request":1.0,"avg_response_ms":5000.0,"languages":["en"],"determinism":"non_deterministic","verification_modes":["text_similarity"],"max_input_tokens":null,"max_output_tokens":null,"structured_output":false,"privacy_tier":"public","requires_network":false,"sla_p95_ms":null}],"tags":[],"meta":{},"registered_at":"2027-01-02T05:55:56.710Z","owner":"operator","allows_private":true,"cluster":null,"masked_key":"nxs_9085...6170","sealed_secret":"6c88e5bcd24625e821b2147b859e7e9f90884e87cd93c77e2ae873780b3929c241ddaae9f41a3c513ae43dc6c1987200f391994b584f564ead11ab722c8ffaba7ef26e0491f9c5c00b7077e4dffde3ec1343351b12f64266255c9238d75bf4aa47c5c1956050c09c6137fe87","locality":null,"claims":[],"is_removed":false}
24137857967757	\N	\N	\N	2	{"id":"15f40873268d","name":"b","description":"","endpoint":"http://127.0.0.1:44737/b","protocol":"callback","model":null,"capabilities":[{"name":"law","description":"","input_schema":null,"output_schema":null,"price_per_request":1.0,"avg_response_ms":5000.0,"languages":["en"],"determinism":"non_deterministic","verification_modes":["text_similarity"],"max_input_tokens":null,"max_output_tokens":null,"structured_output":false,"privacy_tier":"public","requires_network":false,"sla_p95_ms":null}],"tags":[],"meta":{},"registered_at":"2027-01-02T05:55:56.717Z","owner":"operator","allows_private":true,"cluster":null,"masked_key":"nxs_b321...f053","sealed_secret":"a25ac7d65baa5499e12b8a5ea50939b36864e07da09afdc942bc3490584475dcbda6f93b1a700d4606628ef4eae388bdecd7378da8861e5e87753267e959ece0149624e616bc68ea1a849e4baa346c4c7b72d8e1d46ffcb1f2dab1c09ade6402169db820ce7a00d1af37d850","locality":null,"claims":[],"is_removed":false}
24137857967758	\N	\N	\N	3	{"id":"15f40873268e","name":"c","description":"","endpoint":"http://127.0.0.1:44737/c","protocol":"callback","model":null,"capabilities":[{"name":"law","description":"","input_schema":null,"output_schema":null,"price_per_request":1.0,"avg_response_ms":5000.0,"languages":["en"],"determinism":"non_deterministic","verification_modes":["text_similarity"],"max_input_tokens":null,"max_output_tokens":null,"structured_output":false,"privacy_tier":"public","requires_network":false,"sla_p95_ms":null}],"tags":[],"meta":{},"registered_at":"2027-01-02T05:55:56.722Z","owner":"operator","allows_private":true,"cluster":null,"masked_key":"nxs_e57c...dd59","sealed_secret":"627045a62076b7209aa4f81456fe8dd44c887b9c1de5177cdb6aca94a93f80ac221843f101eade006ea5e15f6147e48e859aa584fca69d3591e1606aa4840363c6e50b09a010aae5dd77a2a28922954f08c5690f588d2c43f30e272f851da57d78d6f810ff5920efc34d1130","locality":null,"claims":[],"is_removed":false}
24137857967759	\N	\N	\N	4	{"id":"15f40873268f","name":"shop","description":"","endpoint":"","protocol":"callback","model":null,"capabilities":[],"tags":[],"meta":{},"registered_at":"2027-01-02T05:55:56.727Z","owner":"operator","allows_private":true,"cluster":null,"masked_key":"nxs_424f...ac33","sealed_secret":"538bcb8f6d381ae02145b3977455660fc1be873f6aea5682920eea0127653cbb6dbca7b069942dc410f1bab8486a6cb191edfc99b1afbea20db2f2e4154f12c900b80e29ba7ab16a4b561a243c827f7f1b08dea81dbf975f443c9e3f76045f39d97d832396dd44564199f021","locality":null,"claims":[],"is_removed":false}
\.
COPY nexus.anchors (service, size, checkpoint, anchor) FROM stdin;
\.
COPY nexus.contents ("position", part, sealed) FROM stdin;
5	detail	\\xdcc031beb5265f2ad6a46d6c7bd773cd86a230b508e5798419bd7114d42f97de2b7d9b076a6684aa5322d62106866178ec3f717b707c8b65c796a7143dbb2a91693090557dcc9d0d008cd9f0089748b6b35eff740df6c314109ea4951ba766beb5db72531a604c76a9811df43a79f4f28387229146c3eb7d721eda4d75ea36be5e454444a0684dfd9ea840e795e87c5840060a861d9d29b52cb17aa4adf82a51ce02d1e4aa0e3acf07524fb4a3dd3b54dd5ea7484dc79dbaa95ac95928926101f74e321f46f25ff08bde151e49ff548cb2657dcc7f74e02a4ab8497c340183743cdc53f3f2e7d071b60c770aad35dda23608462169ce59e3b5b7fa7d2cff0ad9bb861c5b1a314e1954f3d3625751ab4870959bedb10a99eb541d3fa34fe2d860c264cb359057bbf05cde8d646284f688a6787c12fc455255252f9352d57102aa7fd1cebdfeb174ac44447a30b8c89dae663d38cb7d2a2bdd607ca6511c0beced426a86f69849d82840310810256ca19ce677677405595a0f13f8ee9c345a5c436e7f9e3bfe6454ff1f289ef7ea23ed56927ff581b7ece032d83dd89a25bdfedff2056c
6	case	\\x92c09619eed78fd9ce4f8b86748cb68fd36a51cdc6220a80a5845a000a730e52b667e71c7ded5cb8d8cedd6f5e79c46d150a1e6abcbb8b7d5dc87ca2c902fe72f96615769572137a546a24bf9e5da2f71913d30eadf107201e81adc7acb4d7ff578c62faa864bf332b33b1841180231618a9ea47c53909d1a2ff2b914051bc7ae74d7c0422927892f9e87f6f7a0683d8eb7f794e04999cee0a4a9abccb6f54e5b66669c590100d9dc164bce64c39b54b11480730efefb361352b0836089b36daaf8b4963611a059506b655f7b24442a1f5fc6f6ff1f90259bcfbc6f036755968bf2db6a48eb1564018db1e99e8582254195f2c34ae5ced81d51adb8eec4953afab09188308a287564397b8a3d446d3dd26b496204517dd54615aff2db9b75fb5f803cf36893d19824a769db3bfe7dab2d992a32e983ab95c
6	report	\\xbed4daf6bf51b70bc1df435afd3a8208edea494ea6e1384aafdaf603c887128eee0d6241da9f3f4f2d055a85be3d9b45df538ed88567020d4381b5e167d13a7e7e9f51137725681028deb197b11a1f5324300fc9456643f6c65f612f91e5757a60c95595b81df8b691cda4b9553ffedb856521ef5fc1e5dba7687b4639faa032a324693450183ab571e6fc7ee4f7b08604cda277905e6258138c01945a58a04a3b895e18afe1fada01a6976b0c2e4ba844f3667a04edac26a63e4e0b592e2130c05dda3d412a5f856e7e59a5771aed8b206d66b11cfa23e64346b5db1f3055b83d3174d8934f3199de54e557bbd3bb0d184a0618c789b013ec48e9a36e6330bb9ec52cd83f0eeed87ba03816dd98acf77ab009089723e0468a14d2b677f61a237e8de59b9b257750fdfb1cb0d0d264402fc383e7a28150d48f763fe7728e3bc2580cc2a9bbf0c387fee90d2b506bf4830e515b741b6482decb66404179cafb8ec96295fb4949a3f47b5081239f00bbf242ec060d203b950dcaa638e611750003301a102e1d10d81586c26a65abda933f3b181f51c87a783c40ba429148355ca620eebe5a338c717d4d78296747bde75367cc3ed0af8967c9de8158b0266acc17687edb48ab61a03c48ce82a1d0a2214218b403b13d82ceb59da3fd7c51edfbb2dc35660f133c51cbaf8c7f60838ec0d37e10909d719f0769bebe3333d215f9c75c45f86302bcf94a1bc22a04a0bb01cd3df4d3d67e174fa81ce25cf96553ead0f77d4b33d06c00692a6c4ef714c314c90fee05cde66b4ee6338f178e117b17a9734530aded256c
7	detail	\\xe79c553d8904693e3ff36e218541942bb7bb46f696d44e5003e5e8c5f105904878a6695904571d482784a15bd69df09d1f3a3cc2a32debd7351d1682af8c701f7b881b740346239ac83f9c62f9812d5b44a9376370b4d5a8f521fb672817cdcd30fcc81dacf956f2386c1fe910cdcf6fc3f43d96a6e7f0a0b905d121b1759c5a9664bb0b0b9c6f263f47642ee54f48640beba09323ce433cbe11b890cb975e90d4d07d53fb9d9c0ac8b2fe8928ccd6899aa5ba29f5ca0d34fc2ca38e4c6dd1ed5ea905c0b189c3eb7d202f014411745de8de6f3a17b9ee3cd1957eb74a6a1415d14ae9fa1efbd7056077fcfa21c179c7be1c5a76724bf59277524d37befc6942398409d023753cea7ee6b221e177219e3d47cb93638144ebaa2af5f2b8b3b68c65468afd51cc8e41954b69f235071a1640f477d24b19b45b4ed69862b211fd0de6d772b84308f5c7897f32812549cc54d330c1a8b70d15f1fdcab87af6e67c300821de5a5860335c319271da77ffed7d4555a9f8bde733e19722d71ce28bd10988354d08ee279d5b66f63cfa07508c0c27bd3f6b5ba78bdb36c7a639d52bdaa90dc199c92414f391a1edf9b2d3e9108b38c114895f6e3c51c5d06b3ced77a63a1593b223ff4b36938a21e3f57987d5c138b37634d947e986f91b99d19f4ce10152dfb44f12bf980426f8923dfae9e67c545f7f72525832f5f50356484e43d2f810fb2e168ce20110f7bf2229d8e18c299eb1b9f3c72937e21097a317f5948a50f99715f16dc8c9d56e1dbba13f35e6d95436bd2400c3ef95cae1e00eef3a94de3a035089e7348c2e9876383d4cea64afa73d44d1b507ed07c970c0701829d054891f0707b0c249fab81765c2706310e029b79b510716046539b1d3347ddefdd843195be19e6d2f3ed85207ceede156f3e8463c564b92591bd775b9e433646c591e213e52a88d1d6fd37a787416ef85a7a530715869fed53098d52a89674ad34629ab4c798cc123b614738a44cf881839450326976aa150e41ddbf865ce76218d81beebebf396ae34d8d7e38081a3e866ee50453bfbca5ebfe37fddd51b1033cfdcf6105301616dd8f40f3023d27ede98d5093501c3e655e385666dd222f233459c67833203e3bedbd0bb203d1471534b6ba46c202015e9220da543c208c37353d3d76c6c807532348117e3713ba7b9ece6cd76a657aefe9df7826374b882732bc36a81f76a2f08fb2eeb85f2aeb480c64f49b22fa9c2162f196e5718a01b50a68fcc1b043dcf05b821aed6c4c7215caf018127d9686beb0880209d5b0725ede5cb5dc3b9191542f96fad7df665a51da4bf213a71f3def3d6478546e1801027407e5bca2ef9d0e070feff17533f8ac9e8fde3297a56ec046d75323f6145ffc9bc86fefaf5b5fa31d7c6807cf1775beb8c250ec11e4a21611e07a58f77ca2df49b02e7cf526e76f7658c6679663e891abdce5b631ee1d77114e9577b034990ebe8fcc732cf9206f4424a2fabf9f4cef432eae40d7e6ba88fb3e99f1f81205020a636ca26576ebc99af92eeb3798bc4e08c9aed6a93a5970934eacb7887116596e5d664377f07366222e4fc52e38b608d2c37c68065c20e0dda3efcad61de2d0726b2f639e06b4086530e80de1223c7a58e6cbf7210fc2335a2faba2626e12e9ffeabe30985e1d06b589f15a6121b0f6fe915682c7542ecc925408fc55ddf6527da7e1343d2392e103bd695ffd4d5b5666346a34677268f4bf4095206bb641bad366b0c95a08ed894cecb439e60a78c6c16d39200d4286b825374181262ef03b1c820b3ea1b20819ce6e0b46209f1df48a58ac1fa9fa2d52a2a12d5e1283001202bfa4c1c4fe1b54804767e42736e337361597c06baaac61ecdae887fbaffefa5ec4094011bebb349602f331fefd7bba75756449c8fb5918bc05f593ee1cdd2f8b023fd927d3c1df823633fdf284990f0167bc401f2d646005c9fa8a26e8de7180200e1003cad66bdea9a97fffa9b8197ef6aaeb2acc61e079639b2eef93f95304cf0394fe0b1b03edca6f4f2b33182f42594c13df2fc52b8568a0c36f6af9192937dcf13d8a5af321000247503d5633baea5a49ea5b0d44c66380c6cd7662315f14d1a7015d1ce9603330327f45a7b6ade309e4017f6f87c1a69fb8686aa51f646372f12c700c9af816fadc3384afb165bd562fbb4ed49dcdd0929c812988f8d556cf641e6cdd0268b3a98b6c7870590c1c7de9a34dce96ff4b0b7448126bf03523ca27b373b75cc5ca5b9ab350583ba578506b0a4bc81f841807a3326396ee8915f8d9c7f95a253d84d5a58c59810b51115706e914ca9c73722ecd396b4d0690ac547f5fbae0b7932b62dd009e05115ff74789eebeae2a64d9fc70fedb1754701529ef5b13f8d47a5a983df3cafae9e7e40eb25f5fffcdfb036b68315b64e215e20e50463b4346bc86745522177231136bdf7c51f5558ab29fc12d37d4dc74b2d057d19b081ee5535628142a9798a7c647bbf62c46f5c05f0edf87535dccb0e65dd67994353ba541248e910a2abed9f4c2ffb9941ad8e767165e3ecf517e55d134bbb29bea31bbd1c9ffe4c295e70831d0a082de5bebd30b3c14eefbd6463aff253ffa5bf4c40dcdc2acd5789062a5a542d6208a5da385fff680fde36901f7dff09b51f5532dbb64206a3ab38a2bfcfd98604195d98eb7330740ce28d5eb38ef45d1f39f35c657d5b1e45769dc927588d4d6201b920d57d8c06473c3c9b826cdfa90e0d2eb257886fe62026391d7075ca6e2b91f2676d7b6b5f6ac6a21c7aa527558a9ceca632bb4807513f4b7b77d2d595bbce672f07ab8a26436904315380d0763095184fa53c86d9d96d69e768
8	detail	\\xfcfd7a35c596eda98c200e904ddf3a52c55be1c046a136162b4509b95713afbdc48135d4f52200f0b4ba64e3777d53f4316954958ca2052c8e2e16680362073eaa551354c33bd31930c65326b404ab9eae7357cb525205931365d0f179ce6ae678c8da4a075c91ff9d69e1bdb37c5dd4b1ba7f2fefc2874db5bdd45c1f6438b9a1b3a14ad09f5d9e5ea41c2fae23c091fb29fc81cc17b7bb3dac575119ac8fd815c5c8ac4f8b099ce0c7620cca71b424372c1ce1b805f6555d3af374aa0094bed180880226754c7fd38ac546b5aaf7eb6645f7b06b7a5fe9599c1d98a83e86515837df586ea0ff65666130b55263a4d99d6e95e5df0053999c8fe1fb2bab0cc30b6471b48ae1688e1cb6e947a1a0dea180ad5ad093ea1f85f5b28f2054a58b9a414d13302afd64d3dad213b56e97f4409a60cb8f566b1ba838ec62ea75561370fb2f55e2d134c7f6d539e9fdd8be8eb0ba0f03e9b5fe7c2eaa9383030d228e7357a6dd1b90f42f108ef23bb3f7863279dba3c61034ad543e07c96a012ba7fc679ae304134fc500f544dad985eb27140e1b3c2724b0780b27f5d4bf935d51b2
9	detail	\\x7877abbe88c0e9a462d0634cfdbfdd0b08970b569b688ecdedd01fdcca7df19f5ddbd212586d0bae4779da45bcf3c71227d5c5264e72540c37b4fb004a41efb655de00ee8f2b376106e3ddfd1c71d08d0d903d82ce2a869c5f3978671a564152b042a64123a18b307d7f78d48a3e0ea5cda2fde4a89dfd95b2fb8d80ca9b36ae78344a28013d4f4815d6b68c0453d967a3662e7af55a0c3dc57f73362ca45e8512ae36f8ad2b8d282975a70ff9cae80b2b5d113474019591f3a0378e6dc7e4b5c690703ae6d1ec65efd3e23c1c9410a82815febed26f68509ec184cf0b5f8d978d799909de60906321dbd1cf7cbf048fa971fefae0c0e0e5b3d9e669e993354cf12b687229178a911e93a293674c0e9b8ab35219f203d6383e625cc44004bb2d37bd21384c41eff043c72a0d0afe067764f504f61390e058a773392066bc7c2274c892e01fcafd19c08cfb4e35aca5f1ade6f598a437ded30978b6e8bc2e2f74e93615f229c61437d3bfa0bc2a6b0dbd2e7084b12974595c07b9edee81ffccbcc1ae4db9d2f350034d91e8d95db19ed8eef223575f87f23e300de1abb485bc582c4cd1fdd110ca8b97a2a2d4b31403e596bcfcf32afc91947597844704c8e0c538420251fda00c6fb9823113fb3acdfb47d6deb037b6ae59ae35a09e017612580f47d504c4607f24f7c35466161a17b265ba0b46b29adaa24181b1c7c50b561c140d54f50973ddd6c966d79fd725aefa3aa51ed6ffa56e68733d98efc649c173afd4bfbfcfacc3
10	detail	\\x2c21c98af78877ef992d469c038f321f7553cb1e6ad76de8d79a2b9b1bfcbfbc4618ebd42c443160f86f1530f816bb87bd244126e2ebfde6eed60a623c750294588f716a01181ff821a82952305f4eac42afd82eef
11	detail	\\x1a806abd9b34dc1fb23c9a758944f053aee0e7040cd750b85fe9ba81f3853a9a54ec473139cd4a392779143c6c0af200a1642d6f2aa40b4fd3f3e74da0bb8d04e93eaff9f6a61ae53dcbb9c2d0b314a0e0c03199675f01cb65481ae13170b1f01db6f94d6ee3b386df1efe7fe40c73ff909851f0b2f520266376823b2577b1c1fc60264597db020efc37bec436796af4e61a0d2138e274cc0c87180ae7fba9560e3bbfec94082ee43e3adf86d265ca3894109c91b199bb5b3fbbc2047c508cfc2ef245ab55d581ad11434eedce3377e7cdb1e0760d865cd1e131eb93e4a116bb3b9653dcf22a39a100eb1d17fc1040ddb5ea37f9eecccce2208900418d1d48ec158c0d4e533e17a05e8a0c6e429234a1119d5aa4be16d4aa8698c52b3b9248f1043339754fd40a712bad7b26b9724dd0fc8f8887ab7a3886ce4a84d030d8ce40acbffec58cb021018d554742635d4c25d9aeb3a772a141733e04004e706429cce171c2cce74fa92ad50abc26df6113b0df9332470d91dda986e917111aa03692d5ad454406c9df4178c921d7f891b6f2dcab4173a9f5aac2914213797c8d
12	detail	\\xedd7afe72b1a79a747c0b178119b97baccc55cff606225232cf86380254ccb745229a4421a002f86fe2b63597d59c68f2306a137737af469f9179fc1d5970c0f180e726c03a188861ae17f6adc94855c837761b33097216de41d56c9b3613829a946c2d86522ad7ad149f495f3b97e90afc8c58bed13c11d8321a0e186c58abd7abd204399482dadd3035a30a11222476eabdde723da6bc68dd1c7e8888de6ce2437eeca30fe94a98c9557e541abf533212768ed77b2dd75f7e9230b1acc838dba7ace908028b4d0a67783fd88cbdfb20e0f014ec72e76f7aec2ec24fbeb3530259dbbaed0e8e1c52e0c86e427f940aa7553905e23e79934c766d93545a581d410d5ac563eff8aae2fe7a5ad2d687270c325686799d856ee4d2daa4daad405c9a45cf3036cbfffd0c21323dc634ca4883d8698b367f41ef16a9bf587214106796a5c85d71ab48a51cebded2b9704b16da9e29075eb056f222471b803b82722c22eb3cc26905d0f89b268b4292356b3a414e100718b9343c91d1437bd17ac9242f3f27254fa4e6f5306ea507f351ba5c9ba073c96e83cb4eba1998954f391e7c10716b9b64a4ed5caec620417e0d797414655bbcf3508406ac6b57e90ae5cb68a7c4d8895755af55e9e68738e2ee4918cfa0c065cec93b96aba12215a490b5dd8a2d9cb3a83b8bba922d110f98445057f2631487eac3aad4dbfa2bf46fcef9ed76c5a3e1a9fdd1d23872fd8ecdffbdf7f40233233a796451644a25478be80ec48b60a9c0d77a9
13	detail	\\x69985ac359ddeaa061d3cfb7c05c7822152d5e6621078860aa849aa09987ada74cc5184ce4216b187716db6fa4c1f0b6c98d4c14dc349129576d010c8ff7221cbdb84904fdfb19551dc94a7f2c9fa04602cec06fc6482f8ae8a7bb78e6261e526f64341b71ac980471f9caf6e4bbc170bfb7128cd5161501309fb248b592744433026de798f117ed792719f7fa2eb1bdad6267fd54d1cc14ba8c54bf2befebeeb6b9565eb456cad32b91df52b030043d1d97aa04abf24f66943059aa34f1892f2b8f592317b80acf751079139146e3f1dede0ab06093530f4e21ee85183ef02c36f057959bbd21adfe411cc30ac81f97a2384a5c517b7efa0c5977343fa68bfefd8b74f217cdd24b2fc37c90eaf26f6ca74cd123437feb50d0ef80bc20844e79944afdc079ff58a2e7937773ea3cbf87cf275d966d97f7100f2efb938b26ffbc689f1e70be872d24de960c4fe05fa9fb92e51cb00194d3a106b6860a40563ef34052145733219070b18fa69085c50d9cecc9ba6147f369e2af262d16204644cd9d0a364dfe9e175ca4d676e4c651fa6f7998755682243d8a5dfdaa
14	detail	\\x51cb5883309870c9523feb8038546aede2932f2124287e3c30f76b47ef8ec9a0e4eb3cd1576db9e9cfca202e47d188e05885f479ca6400590c4c0bc0a92c5a756b2a8e83a671e1fcc24e89fbb6d2cf3f1c0e94a5bcf101323674124ee65bcf2d52dd939edf008cc274ca4f6a7e2471394bee959d2621b98e70d3c1dcbefe84ddda70a45f04b52879be509d178ac09e12197e27ff165123021e548c69367c3c1f89724a08fe6b9113ee24b3e589862974664db501d450d846ac8a8b74a63036019ddac0b537f28180f7389ae903d523a87b842030d87b34d731dff1fb16f29d32cb189fde09c5c11d83cc75e01be98c5c52e8411d9520f918e91ce3e145c191139be5fe2e89a99c6be41fdc3fb36535200e049a2ae1540f87b1e111291c63107ec83ce8c8f01c8078d7b1ba419a059e993fd5a325ba47856b016f720ee7636ffc6922ed0578450168ab786e6aa38b7ac46fa4dd28960bb42bd6c5395be956aa09161979826973d0608f8d3184325d7a825029691f467221db5649a8510347303672cb72f267da7f0e48c1df798d39463a8ea4cd2353c6ebb10045d9696f7d71798cc27ff3618054d4ca091161275b72983e6040f64f7a448ce804eb99f93abb066695eb76d6c0f9da65617c566325f79f511084c6bd7815867b6af4a699bc0c03a7fab4e99158f844321325f56199ec0ef6ebf009ebde8f025ff0fc2ff1dfc6273f23f32ec7a4e8509402de55ab44485c36d925df48e6cdf9bebafaca83f2836077e5f7
16	detail	\\x0f2c56db56137d9b4897f964e802552e12866ee2b9d50ef10cde11d3134d44d3f56672893c40867356818e0a9cc203e6ec5ccd5df4f6bd7f877a2ccf1c8216abe2112437d3618334f4d85a69c6c83e0376a8a5134b658accea127574daedae73f0020cc7e70672c7a6b908d7a60c5f6e42aac1f3a77b428de10690758789d5e59bc9db9fcfe9cdb96aed97b768940763654beb09aaaac1d6e04e8d5770cbdd9be995f044cfbe0e27e016d3a1722e6cc7662b089ff71421abdfa8c9b0abbfa8ee419079162979fa40232a3e99d0245eca5f1d2ba73a5111cceb61cb0e9c7742a3163c7ab8ac4a0a81e2116c4c102b68de9978d818592e9920944bf17540cb3cec5dc66601528a2bf5d1bbdfe31d0c89e59709f1ccdf08c17b5e30f96b3b6c97a430506c122cc5d14e76da7fc4114afebd9cee834f01db1e732b3a0e0e851b43cd9daf022cfaca55c0fdc0d7223541fa990ae0f824531d53ebbb059c904f465a8c4a68fb64529fde5e96eba07236e433db7e8f164c578bf05218a6fb10c97ae4bc2a321c248649a0cf367f53fef339f25ceea58aeff5f9e9d51af013ca781cc669d014
\.
COPY nexus.entries ("position", hashes, trace_id, "time", kind, leaf) FROM stdin;
0	\\x3be71c1c0323247272d7873ce7f985f3e64e4357c7a2e0e1b5ac76f4b05bc8b8	urn:uuid:01a2d4f8-10a9-7612-973f-b7d8ab5840e5	1798869356710	registry	{"envelope":{"actor":"operator:5065ab1dd0f5","envelope_type":"Registration","facts":{"agent_id":"15f40873268c","note":"a"},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy","signed_digest":"7ebddc8eb5a127be10521feac39e462f36da9d5ecb820be7095b0c6bc52a7f9e","value":"MwYvHNQC36HtUx-XCxliqEAs3xJHJN5KyvGrN1DsyEknQfCP7bmcRy2CVH-PBNdGZ1z0N_RqAWQjFOoTgmLFAw"}],"signers":[{"kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"registered","timestamp":"2027-01-02T05:55:56.710Z","trace_id":"urn:uuid:01a2d4f8-10a9-7612-973f-b7d8ab5840e5"},"index":0,"parents":[],"time":"2027-01-02T05:55:56.710Z"}
1	\\xa51215d3a658f3638850cb4ec0da7bf9a08aadc4c05d84a5dc6bcedffa9692e56de91df13eabbd00f5d430b923fcb9f5d1acf17048be8d4291d2228bdfc56763	urn:uuid:01a2d4f8-10ae-77b1-9456-34577d1ddef4	1798869356717	registry	{"envelope":{"actor":"operator:5065ab1dd0f5","envelope_type":"Registration","facts":{"agent_id":"15f40873268d","note":"b"},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy","signed_digest":"3f782839ffb7dc05eceb4e038ac2bb32d3309dd026861bc919f49c4347148838","value":"xLBgR6nP6icJu39v5vweR0lApUBe7M6SAnU7dbdQJM5Lnfvjuckb0I9SlvTqe-l9gf3Lktbd7arq3PGvuMjqAA"}],"signers":[{"kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"registered","timestamp":"2027-01-02T05:55:56.717Z","trace_id":"urn:uuid:01a2d4f8-10ae-77b1-9456-34577d1ddef4"},"index":1,"parents":[],"time":"2027-01-02T05:55:56.717Z"}
2	\\x75b6eda83767e263f2d0c0906f39ab6cff0289ac4f3a9e0b98d8b9ddd139e6ae	urn:uuid:01a2d4f8-10b3-772b-b2df-3e049e10be52	1798869356722	registry	{"envelope":{"actor":"operator:5065ab1dd0f5","envelope_type":"Registration","facts":{"agent_id":"15f40873268e","note":"c"},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy","signed_digest":"875dc239a3eda9f9f0a0c59adc49215efe1848d2d37873a93836f5be068c3694","value":"KyFOaiq5eYlWF0qJ8BcD0RfFL7g7c_MxlsG1m2_MDlMuOh5smcBL8sZOu6GV3_WYMKUFYszxXrYPrYR41zUrBg"}],"signers":[{"kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"registered","timestamp":"2027-01-02T05:55:56.722Z","trace_id":"urn:uuid:01a2d4f8-10b3-772b-b2df-3e049e10be52"},"index":2,"parents":[],"time":"2027-01-02T05:55:56.722Z"}
3	\\x0fed59a4c82e1b35cb0d10ae6511893f53746dda480c33bc9dba7c14f2e643d23ff88dc9a8ce098b651e6b25cf50e6b3dfd512c46fc01a2e7654e646fd57346ef9b3cc87b6b19e8ce70536ec5ec35ad006cdf72dbd3b9be5cf1f48b5c209c674	urn:uuid:01a2d4f8-10b7-707f-bacb-a57dc8a64023	1798869356727	registry	{"envelope":{"actor":"operator:5065ab1dd0f5","envelope_type":"Registration","facts":{"agent_id":"15f40873268f","note":"shop"},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy","signed_digest":"916e700164094a1aff97d3fec33565a5f99e55bba6e99074ff8bb877250a9e97","value":"i2kU-jncITEhoSpPWzUdi9_w6uLNRkT6R1xGz7FQSaW_ZDZBDGUCjEWVxXibOOs9zT6das2x4YyC2NebwmAmBA"}],"signers":[{"kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"registered","timestamp":"2027-01-02T05:55:56.727Z","trace_id":"urn:uuid:01a2d4f8-10b7-707f-bacb-a57dc8a64023"},"index":3,"parents":[],"time":"2027-01-02T05:55:56.727Z"}
4	\\x592c1b62d3ef1ce0026773d7c64c3f30fe76f865397e8b598483290545fd1a04	urn:uuid:01a2d4f8-10bd-733e-bfc9-9dc0039afa4b	1798869356732	settlement	{"envelope":{"actor":"operator:5065ab1dd0f5","envelope_type":"Settlement","facts":{"moves":[{"amount":20,"kind":"topup","party":"shop","party_id":"15f40873268f"}]},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy","signed_digest":"5b965c1642b66faea9b10788e00fb9124d3167ccc1d3275ea517bc26fcae5c37","value":"nyZTvqoOoLdYRIYsPRZkW0BEXtiYDzyznpYrFsgXBGFAIZH59dGmP8K7THBwcEwnnk1eJd8K2JVGBShGyxzWDw"}],"signers":[{"kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"topped up","timestamp":"2027-01-02T05:55:56.732Z","trace_id":"urn:uuid:01a2d4f8-10bd-733e-bfc9-9dc0039afa4b"},"index":4,"parents":[],"time":"2027-01-02T05:55:56.732Z"}
5	\\xbbe34e6abc734a90f404926e8623ce2b7e4492b4bd34f48ac16e4c2f591365ec5c309940d8838d82e665b3858ca094e206c0b5121db945fa6c9a61d5676545a2	urn:uuid:01a2d4f8-10cd-74a5-83cf-580069a0a7f4	1798869356748	request	{"envelope":{"actor":"agent:15f40873268f","detail_hash":"3d404f1314b3bd8a3aaa8e360c582c98b4a21e858fdb9ae3b7011a1278251db9","envelope_type":"RequestStep","facts":{"capability":"law","consumer":"15f40873268f","moves":[{"amount":1,"kind":"escrow_reserve","party":"shop","party_id":"15f40873268f"},{"amount":1,"kind":"escrow_reserve","party":"shop","party_id":"15f40873268f"},{"amount":1,"kind":"escrow_reserve","party":"shop","party_id":"15f40873268f"}],"policies":[],"providers":[{"agent_id":"15f40873268c","name":"a","price":1},{"agent_id":"15f40873268d","name":"b","price":1},{"agent_id":"15f40873268e","name":"c","price":1}],"request_id":"held"},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy","signed_digest":"2d10a204b6d35a586d06959124b17f0899e97e8e170a3b134d2a7d3e5324ee68","value":"DucV5-4CCTUa4Id209DtR1PKO9Yj6MbrxkNNHxtjkK9eKfaC9b1fR3SUPvQQzq1PtL1_gAM5MERUKZk9UHaVDw"}],"signers":[{"kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"routed","timestamp":"2027-01-02T05:55:56.748Z","trace_id":"urn:uuid:01a2d4f8-10cd-74a5-83cf-580069a0a7f4"},"index":5,"parents":[],"time":"2027-01-02T05:55:56.748Z"}
6	\\xb42ec13e2b7dedfec7aab568853ad33a8ccbc311c5513b32a93aa5eb2e89dff3	urn:uuid:01a2d4f8-10cd-74a5-83cf-580069a0a7f4	1798869356774	verdict	{"envelope":{"case_hash":"524b7b6440077054b36876c55b0c18ec35e25f9051af3bbdb44b510671d8c55e","envelope_type":"VerdictRecord","report_hash":"641544b9e3ea48615b6e383caa7e3378adbab7cf658074e1c22ba9ac79de115e","signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy","signed_digest":"682e40adca045473024579aef577299f7c7fa832313097c2b9591fc9282ceb54","value":"aCR80HwtiuxGzU2ctJjILIowquPxdZE8dp_fi76ScAotNboPMJrfqf2Xe9D1KbWxhgzklRHrRt9Xj2yDceX0BA"}],"signers":[{"kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy"}],"spec_version":"nexus-1","standings":{"a":"supported","b":"supported","c":"contradicted"},"timestamp":"2027-01-02T05:55:56.774Z","trace_id":"urn:uuid:01a2d4f8-10cd-74a5-83cf-580069a0a7f4","verdict":"fail","verifier":"nexus 0.1.0"},"index":6,"parents":["bbe34e6abc734a90f404926e8623ce2b7e4492b4bd34f48ac16e4c2f591365ec"],"time":"2027-01-02T05:55:56.774Z"}
7	\\xa0eb55184804f6c612f2b108b06bca69558e1aa9f603a98cd7cbce8e0f9b8a482c4fd0e314f9073abf494087978f7f3b888d9703066552ce1ed0de3e3e5562f6980dd93fce333ca428557b1f04f6d15742b9344b4923b9eeaaddc5e08ebc245f8e6811eedf4a9c6f0e3b70963b6fecb11ec8a0eb966e02d0b7c84c5d817ec046	urn:uuid:01a2d4f8-10cd-74a5-83cf-580069a0a7f4	1798869356774	settlement	{"envelope":{"actor":"nexus","detail_hash":"c387d7d685f17a00f7e50d6b7e9a08bb8995058f9a2624e491bfb2826a65df8a","envelope_type":"Settlement","facts":{"note":"fail","request_id":"held","review_id":"15f408732698"},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy","signed_digest":"5145ab6e58135e9616722e5b0b687e29d19f9f2fb141a1aa05194b2168d5cb76","value":"xXEy4VdqJa_KOw-bA41643mL5uXIlpJuGE7BQlz_2g-NAAs48J3-4wqQb7Iqo_6Qe6nDeIo7Z_qFmK8WRqIhAw"}],"signers":[{"kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"settled","timestamp":"2027-01-02T05:55:56.774Z","trace_id":"urn:uuid:01a2d4f8-10cd-74a5-83cf-580069a0a7f4"},"index":7,"parents":["b42ec13e2b7dedfec7aab568853ad33a8ccbc311c5513b32a93aa5eb2e89dff3"],"time":"2027-01-02T05:55:56.774Z"}
8	\\xf8c5b3e5cfa3e3e05be8e592506a8fd1b1d59eb8fd28711ab04211948d618f62	urn:uuid:01a2d4f8-10fb-7202-b44a-f14acf340056	1798869356795	request	{"envelope":{"actor":"agent:15f40873268f","detail_hash":"c272d275721fd654c338f637299d9af2daf890a3e0411b2d34464d058816dbd9","envelope_type":"RequestStep","facts":{"capability":"law","consumer":"15f40873268f","moves":[{"amount":1,"kind":"escrow_reserve","party":"shop","party_id":"15f40873268f"}],"policies":[],"providers":[{"agent_id":"15f40873268c","name":"a","price":1}],"request_id":"disputed"},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy","signed_digest":"ed9755c2370c9eb39cbc16bfe18a54fb4c8ae43eecea33e181a685adfc961a27","value":"c1ClOWYzRBUI58mc_BR3Lz-NTi0FyA5Bxkz5gVcJx26DzGWMaQmi-_oeopcice5HrBBDWlHa8yQANBHCDVHTBg"}],"signers":[{"kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"routed","timestamp":"2027-01-02T05:55:56.795Z","trace_id":"urn:uuid:01a2d4f8-10fb-7202-b44a-f14acf340056"},"index":8,"parents":[],"time":"2027-01-02T05:55:56.795Z"}
9	\\x7719a1497debace881ec5e90b50de4d9080ef60be09c044576919912bc2d261089e4a9212185e2a39eacc6b3e066603c44d58acfd4056ceb1ae2e12e593a3e2b	urn:uuid:01a2d4f8-10fb-7202-b44a-f14acf340056	1798869356800	settlement	{"envelope":{"actor":"nexus","detail_hash":"08a992d8b865ddc163521488e0d6a886c342666ee16fb8f8660880695994f807","envelope_type":"Settlement","facts":{"moves":[{"amount":0.05,"kind":"trust","party":"a","party_id":"15f40873268c"}],"request_id":"disputed"},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy","signed_digest":"f89ef2ed6ce6910be94c06ebdd803637a69a88d4a553150454a6e0be7bc8b355","value":"xssB7UjwkXeUxJm8zZ8mkfT6Bc1SSWVUgIH8kS6W1PYXmQ9W7alJ1K0oRtkVUelpRlAr_GbI3xQw1fAvSFPrBw"}],"signers":[{"kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"settled","timestamp":"2027-01-02T05:55:56.800Z","trace_id":"urn:uuid:01a2d4f8-10fb-7202-b44a-f14acf340056"},"index":9,"parents":["f8c5b3e5cfa3e3e05be8e592506a8fd1b1d59eb8fd28711ab04211948d618f62"],"time":"2027-01-02T05:55:56.800Z"}
10	\\x919ef0518c4e0c1a016222727ad090f463b4e38f45fbdd3046568680b684adf5	urn:uuid:01a2d4f8-10fb-7202-b44a-f14acf340056	1798869356806	settlement	{"envelope":{"actor":"agent:15f40873268f","detail_hash":"401b4ac742d80c4e9f75d3574aaa658d6400439b501bc336b117f8c7bdb7b3da","envelope_type":"Settlement","facts":{"agents":["15f40873268c"],"request_id":"disputed","review_id":"15f4087326a0"},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy","signed_digest":"333cd1d6456b1c7e57bb67a827f5163d3b68eda5f91d63bb57226dd6171146d1","value":"cVK_nPY7kfpVC_NIO_MnELDrs7Vp1Ij6dgSgi-1FCjzFc86fSUuFf1rkvDi-mm4QwRWsC4loEiJdcs0VFlR1CA"}],"signers":[{"kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"disputed","timestamp":"2027-01-02T05:55:56.806Z","trace_id":"urn:uuid:01a2d4f8-10fb-7202-b44a-f14acf340056"},"index":10,"parents":["7719a1497debace881ec5e90b50de4d9080ef60be09c044576919912bc2d2610"],"time":"2027-01-02T05:55:56.806Z"}
11	\\xcab6c8d94b5e0afaac9cfb034a1fdff2f425efe291eab89ff6fdbdb22f265e21482757c8eef247e5efc83ae93201f30387001682753044033687e163bab772592c0bef88a320ea9452543d726ceda0834474b02faf18482dcb980f06c8b42407	urn:uuid:01a2d4f8-110a-7612-9a13-019bee0b4152	1798869356810	request	{"envelope":{"actor":"agent:15f40873268f","detail_hash":"bcbab260c3afeadd4ee18fa3efe7597346d877519942e8ca9246f82edab537ce","envelope_type":"RequestStep","facts":{"capability":"law","consumer":"15f40873268f","moves":[{"amount":1,"kind":"escrow_reserve","party":"shop","party_id":"15f40873268f"}],"policies":[],"providers":[{"agent_id":"15f40873268d","name":"b","price":1}],"request_id":"waiting"},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy","signed_digest":"68547ce11b046e38acebc428251abd283c4d94299b34bcc1ab6c8c9648533b96","value":"We_IaGIqmXTBGbYdu0klO9AIW7vB1I19nHBx_P452cRjrd4Na49fv5FvkAn6FDFYLPp-fYbwAnTndNx8AIvhBA"}],"signers":[{"kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"routed","timestamp":"2027-01-02T05:55:56.810Z","trace_id":"urn:uuid:01a2d4f8-110a-7612-9a13-019bee0b4152"},"index":11,"parents":[],"time":"2027-01-02T05:55:56.810Z"}
12	\\xf14bfb67037b526f07fe5ee5b2597e962ce1d18db2b959eef7cd45f298b0f736	urn:uuid:01a2d4f8-110a-7612-9a13-019bee0b4152	1798869356817	settlement	{"envelope":{"actor":"nexus","detail_hash":"7baee943b1b0da3db9b08f63e6d2ded78db0e582d37cdf602ae03815f4be90c3","envelope_type":"Settlement","facts":{"moves":[{"amount":0.05,"kind":"trust","party":"b","party_id":"15f40873268d"}],"request_id":"waiting"},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy","signed_digest":"fd419c21adc510e0c5f8e8bf30e592bf04e314998bde55f65ce54f2fc6be5055","value":"v40XW4W5_X6JM51eUAq3MmkYREns8cuFwk0pbZRmi7iyyseOal_YhUFqw_gS4gqvnHXGLRWKbA7J7sifEB5JAQ"}],"signers":[{"kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"settled","timestamp":"2027-01-02T05:55:56.817Z","trace_id":"urn:uuid:01a2d4f8-110a-7612-9a13-019bee0b4152"},"index":12,"parents":["cab6c8d94b5e0afaac9cfb034a1fdff2f425efe291eab89ff6fdbdb22f265e21"],"time":"2027-01-02T05:55:56.817Z"}
13	\\xfbc4cc2dbc9074489bbdfffc9cf3822c14b102f5dbbae6f85fd0918d27ef18a5d952ceb10e8990b0f0fd667a90c0c019a55a3bd1b28280c61d043e67d761db78	urn:uuid:01a2d4f8-111b-71f6-86f4-08c38341e2be	1798869356827	request	{"envelope":{"actor":"agent:15f40873268f","detail_hash":"06b341aa033e1b0df899e92b2b2ede56e0df0ff7af80377862dd1d7f9f7cd707","envelope_type":"RequestStep","facts":{"capability":"law","consumer":"15f40873268f","moves":[{"amount":1,"kind":"escrow_reserve","party":"shop","party_id":"15f40873268f"}],"policies":[],"providers":[{"agent_id":"15f40873268e","name":"c","price":1}],"request_id":"paid"},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy","signed_digest":"209845b501ac98f0e21769068b6e4932e5a8adcd36857d2b30f5654e3903eab9","value":"5ZKyYwzn2Rrdp14WcYc5MK4fzt3eguUFsjTZSXsFqoB-qYswf2OOc9Y5thfvv-NZJ2icBFgW5jQp_C7I3dArCw"}],"signers":[{"kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"routed","timestamp":"2027-01-02T05:55:56.827Z","trace_id":"urn:uuid:01a2d4f8-111b-71f6-86f4-08c38341e2be"},"index":13,"parents":[],"time":"2027-01-02T05:55:56.827Z"}
14	\\x82978d7853304d0585ea2a18905d0cb4c9f580476285bbe16fe5f832d6999b55	urn:uuid:01a2d4f8-111b-71f6-86f4-08c38341e2be	1798869356830	settlement	{"envelope":{"actor":"nexus","detail_hash":"d34e6ba5a67b6db78bbaab674d8bd4335911030215c6449c94015564bfc2192e","envelope_type":"Settlement","facts":{"moves":[{"amount":0.05,"kind":"trust","party":"c","party_id":"15f40873268e"}],"request_id":"paid"},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy","signed_digest":"ff560fe7e8861a8f00ab4b896810a5569155fe71747984c3e8432a4130cc7a29","value":"CQH1-DHSLZWokEIgYgLLL83-B0PcLMWvpIVVq8oN6IT8BRH3R7LUya4vihxjBGYrGiFC_g9bB4B10u-k0IbqBA"}],"signers":[{"kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"settled","timestamp":"2027-01-02T05:55:56.830Z","trace_id":"urn:uuid:01a2d4f8-111b-71f6-86f4-08c38341e2be"},"index":14,"parents":["fbc4cc2dbc9074489bbdfffc9cf3822c14b102f5dbbae6f85fd0918d27ef18a5"],"time":"2027-01-02T05:55:56.830Z"}
15	\\xcc05d8e569b6efb46e76b7e5c7e26f0b8da042e69aef616da7956cb0883956568c7dd4dbefb333c4693ce91980e181106a45ac50625c5d1d42d40878976e2724f8f79490c20084f6f530f4c24132c36c834c2e17c3a49341574ca15fe6f8b804880bc74900a62c74a8626ca55ec48736f6bc34aca83b07d84a72a9d7e573573780c4443556a822b747b4fd54e8efb0f2bb575eba565fdb3bd9fba32c25189ead	urn:uuid:01a2d4f8-111b-71f6-86f4-08c38341e2be	1798869356836	settlement	{"envelope":{"actor":"agent:15f40873268f","envelope_type":"Settlement","facts":{"moves":[{"amount":1,"kind":"escrow_release","party":"c","party_id":"15f40873268e"}],"request_id":"paid"},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy","signed_digest":"3356c79a04f3021736b916167bf313ec7dc544ab7266e804b6d4d326476556c2","value":"nqtONcIlpLZmkWgJf_B9BIsEk8HXQhl3es-LF2HOh3i1FwpZdlD4nX19yp44NZYjB6HbVc33h2qzFzphEBxMCg"}],"signers":[{"kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"released","timestamp":"2027-01-02T05:55:56.836Z","trace_id":"urn:uuid:01a2d4f8-111b-71f6-86f4-08c38341e2be"},"index":15,"parents":["82978d7853304d0585ea2a18905d0cb4c9f580476285bbe16fe5f832d6999b55"],"time":"2027-01-02T05:55:56.836Z"}
16	\\x42deec810ec1764520f3c7e32d735214a38021215c47f5e6983e3fe588429909	urn:uuid:01a2d4f8-112f-722f-bbf2-f66f22eb3849	1798869356846	request	{"envelope":{"actor":"agent:15f40873268f","detail_hash":"e7720d0ada95f1e6215909cda771932673f29e04901ba260a37248c0ee51bb90","envelope_type":"RequestStep","facts":{"capability":"law","consumer":"15f40873268f","moves":[{"amount":1,"kind":"escrow_reserve","party":"shop","party_id":"15f40873268f"}],"policies":[],"providers":[{"agent_id":"15f40873268c","name":"a","price":1}],"request_id":"interrupted"},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy","signed_digest":"208025c7f97af4396c6c1a7342565f201a52b9a163b8fd306492419c4dbd5d33","value":"3aylksJ_Ja-mHdfxjQaGsHe-xHqHLlSFJT2wy5QISpZIWPonVX59ZXPt0B1Y3bhSbMgpunWJteJ89cjpvmKNBA"}],"signers":[{"kid":"did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"routed","timestamp":"2027-01-02T05:55:56.846Z","trace_id":"urn:uuid:01a2d4f8-112f-722f-bbf2-f66f22eb3849"},"index":16,"parents":[],"time":"2027-01-02T05:55:56.846Z"}
\.
COPY nexus.escrows (number, name, owner, state, due, data) FROM stdin;
24137857967763	\N	\N	held	\N	{"escrow_id":"15f408732693","request_id":"held","consumer_id":"15f40873268f","provider_id":"15f40873268c","amount":1.0,"status":"held","created_at":"2027-01-02T05:55:56.748Z","release_at":null,"resolved_at":null,"review_id":"15f408732698","task_id":"15f408732691"}
24137857967765	\N	\N	held	\N	{"escrow_id":"15f408732695","request_id":"held","consumer_id":"15f40873268f","provider_id":"15f40873268d","amount":1.0,"status":"held","created_at":"2027-01-02T05:55:56.748Z","release_at":null,"resolved_at":null,"review_id":"15f408732698","task_id":"15f408732691"}
24137857967767	\N	\N	held	\N	{"escrow_id":"15f408732697","request_id":"held","consumer_id":"15f40873268f","provider_id":"15f40873268e","amount":1.0,"status":"held","created_at":"2027-01-02T05:55:56.748Z","release_at":null,"resolved_at":null,"review_id":"15f408732698","task_id":"15f408732691"}
24137857967774	\N	\N	disputed	\N	{"escrow_id":"15f40873269e","request_id":"disputed","consumer_id":"15f40873268f","provider_id":"15f40873268c","amount":1.0,"status":"disputed","created_at":"2027-01-02T05:55:56.795Z","release_at":"2122-01-26T11:15:56.800Z","resolved_at":null,"review_id":"15f4087326a0","task_id":"15f40873269c"}
24137857967779	\N	\N	held	4798869356817	{"escrow_id":"15f4087326a3","request_id":"waiting","consumer_id":"15f40873268f","provider_id":"15f40873268d","amount":1.0,"status":"held","created_at":"2027-01-02T05:55:56.810Z","release_at":"2122-01-26T11:15:56.817Z","resolved_at":null,"review_id":null,"task_id":"15f4087326a1"}
24137857967783	\N	\N	\N	\N	{"escrow_id":"15f4087326a7","request_id":"paid","consumer_id":"15f40873268f","provider_id":"15f40873268e","amount":1.0,"status":"released","created_at":"2027-01-02T05:55:56.827Z","release_at":"2122-01-26T11:15:56.830Z","resolved_at":"2027-01-02T05:55:56.836Z","review_id":null,"task_id":"15f4087326a5"}
24137857967788	\N	\N	\N	\N	{"escrow_id":"15f4087326ac","request_id":"interrupted","consumer_id":"15f40873268f","provider_id":"15f40873268c","amount":1.0,"status":"reserved","created_at":"2027-01-02T05:55:56.846Z","release_at":null,"resolved_at":null,"review_id":null,"task_id":"15f4087326aa"}
\.
COPY nexus.head (single, checkpoint, version, serial) FROM stdin;
1	did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb\n17\nX+2LX5a3dGHNcWBpA36IScblSdi1VvQ5yOqIKkd75TA=\n\n— did:nexus:z6MkiX1VejxWdVA7UFdW1M7rwnv8NNvSUweMyNgqQv97zcdb eskESGZN+1qngTjWh85Jc/cLXTY4Vy1co/K44eocC8dH0eg6ZR5UXmZ7xnZlrIWZIZv7sum+7Nq67+3tD0De6cSLJQs=\n	16	24137857967788
\.
COPY nexus.jobs (number, name, owner, state, due, data) FROM stdin;
24137857967761	held	\N	verified	\N	{"id":"15f408732691","request_id":"held","trail":{"trace_id":"urn:uuid:01a2d4f8-10cd-74a5-83cf-580069a0a7f4"},"consumer":"15f40873268f","capability":"law","fingerprint":"6d81e240a85f75c2e43b8db6c8492b7e9dead0ffbbb44fcc51f181363451a452","state":"settled","created_at":"2027-01-02T05:55:56.748Z","events":[["received",0],["policy_approved",0],["routed",0],["budget_checked",0],["forwarding",0],["response_received",26],["trust_recorded",26],["escrowed",26],["settled",26]],"seats":[{"agent":"15f40873268c","name":"a","capability":"law","escrow":"15f408732693","charge":1.0,"confidence":0.9,"route_score":0.73,"response_ms":12,"has_failed":false},{"agent":"15f40873268d","name":"b","capability":"law","escrow":"15f408732695","charge":1.0,"confidence":0.9,"route_score":0.73,"response_ms":2,"has_failed":false},{"agent":"15f40873268e","name":"c","capability":"law","escrow":"15f408732697","charge":1.0,"confidence":0.9,"route_score":0.73,"response_ms":2,"has_failed":false}],"round":1,"deadline":"2027-01-02T05:58:56.748Z","node":"owner-81b8fffcc75876e2","is_async":false,"is_verified":true,"trusts_sources":true,"restarts":0,"entries":[5,7],"verdict":["fail",0.333]}
24137857967772	disputed	\N	\N	\N	{"id":"15f40873269c","request_id":"disputed","trail":{"trace_id":"urn:uuid:01a2d4f8-10fb-7202-b44a-f14acf340056"},"consumer":"15f40873268f","capability":"law","fingerprint":"41380d7e63a65e53e2d80e5c32594e95f4f0cc26c956ae9610126da43d687ff3","state":"settled","created_at":"2027-01-02T05:55:56.795Z","events":[["received",0],["policy_approved",0],["routed",0],["budget_checked",0],["forwarding",0],["response_received",5],["trust_recorded",5],["escrowed",5],["settled",5]],"seats":[{"agent":"15f40873268c","name":"a","capability":"law","escrow":"15f40873269e","charge":1.0,"confidence":0.9,"route_score":1.0,"response_ms":0,"has_failed":false}],"round":1,"deadline":"2027-01-02T05:57:26.795Z","node":"owner-81b8fffcc75876e2","is_async":false,"is_verified":false,"trusts_sources":true,"restarts":0,"entries":[8,9],"verdict":null}
24137857967777	waiting	\N	\N	\N	{"id":"15f4087326a1","request_id":"waiting","trail":{"trace_id":"urn:uuid:01a2d4f8-110a-7612-9a13-019bee0b4152"},"consumer":"15f40873268f","capability":"law","fingerprint":"e4eff01907725b0a3acd086f8bad629bc72189ea1458df761007e102bec5a5d7","state":"settled","created_at":"2027-01-02T05:55:56.810Z","events":[["received",0],["policy_approved",0],["routed",0],["budget_checked",0],["forwarding",0],["response_received",7],["trust_recorded",7],["escrowed",7],["settled",7]],"seats":[{"agent":"15f40873268d","name":"b","capability":"law","escrow":"15f4087326a3","charge":1.0,"confidence":0.9,"route_score":1.0,"response_ms":2,"has_failed":false}],"round":1,"deadline":"2027-01-02T05:57:26.810Z","node":"owner-81b8fffcc75876e2","is_async":false,"is_verified":false,"trusts_sources":true,"restarts":0,"entries":[11,12],"verdict":null}
24137857967781	paid	\N	\N	\N	{"id":"15f4087326a5","request_id":"paid","trail":{"trace_id":"urn:uuid:01a2d4f8-111b-71f6-86f4-08c38341e2be"},"consumer":"15f40873268f","capability":"law","fingerprint":"e63885cfd2066f7766b3c6cc3428c7d085a7d2143cf52184422715d499326351","state":"settled","created_at":"2027-01-02T05:55:56.827Z","events":[["received",0],["policy_approved",0],["routed",0],["budget_checked",0],["forwarding",0],["response_received",3],["trust_recorded",3],["escrowed",3],["settled",3]],"seats":[{"agent":"15f40873268e","name":"c","capability":"law","escrow":"15f4087326a7","charge":1.0,"confidence":0.9,"route_score":1.0,"response_ms":0,"has_failed":false}],"round":1,"deadline":"2027-01-02T05:57:26.827Z","node":"owner-81b8fffcc75876e2","is_async":false,"is_verified":false,"trusts_sources":true,"restarts":0,"entries":[13,14],"verdict":null}
24137857967786	interrupted	\N	open	\N	{"id":"15f4087326aa","request_id":"interrupted","trail":{"trace_id":"urn:uuid:01a2d4f8-112f-722f-bbf2-f66f22eb3849"},"consumer":"15f40873268f","capability":"law","fingerprint":"b0851e3644ad0b1671f82ed6b44eb6b55b53df9ddbb6d5c868275bcf7dc69a32","state":"forwarding","created_at":"2027-01-02T05:55:56.846Z","events":[["received",0],["policy_approved",0],["routed",0],["budget_checked",0],["forwarding",0]],"seats":[{"agent":"15f40873268c","name":"a","capability":"law","escrow":"15f4087326ac","charge":1.0,"confidence":null,"route_score":1.0,"response_ms":0,"has_failed":false}],"round":0,"deadline":"2027-01-02T05:57:26.846Z","node":"owner-81b8fffcc75876e2","is_async":false,"is_verified":false,"trusts_sources":true,"restarts":0,"entries":[16,0],"verdict":null}
\.
COPY nexus.marks (number, name, owner, state, due, data) FROM stdin;
24137857967769	\N	24137857967756	\N	\N	{"entry_id":"15f408732699","agent_id":"15f40873268c","request_id":"held","reason":"unproven","delta":0.0,"trust_before":0.5,"trust_after":0.5,"created_at":"2027-01-02T05:55:56.774Z","interaction":{"consumer_id":"15f40873268f","success":false,"confidence":0.9,"cost":1.0,"response_ms":12}}
24137857967770	\N	24137857967757	\N	\N	{"entry_id":"15f40873269a","agent_id":"15f40873268d","request_id":"held","reason":"unproven","delta":0.0,"trust_before":0.5,"trust_after":0.5,"created_at":"2027-01-02T05:55:56.774Z","interaction":{"consumer_id":"15f40873268f","success":false,"confidence":0.9,"cost":1.0,"response_ms":2}}
24137857967771	\N	24137857967758	\N	\N	{"entry_id":"15f40873269b","agent_id":"15f40873268e","request_id":"held","reason":"unproven","delta":0.0,"trust_before":0.5,"trust_after":0.5,"created_at":"2027-01-02T05:55:56.774Z","interaction":{"consumer_id":"15f40873268f","success":false,"confidence":0.9,"cost":1.0,"response_ms":2}}
24137857967775	\N	24137857967756	\N	\N	{"entry_id":"15f40873269f","agent_id":"15f40873268c","request_id":"disputed","reason":"success","delta":0.05,"trust_before":0.5,"trust_after":0.55,"created_at":"2027-01-02T05:55:56.800Z","interaction":{"consumer_id":"15f40873268f","success":true,"confidence":0.9,"cost":1.0,"response_ms":0}}
24137857967780	\N	24137857967757	\N	\N	{"entry_id":"15f4087326a4","agent_id":"15f40873268d","request_id":"waiting","reason":"success","delta":0.05,"trust_before":0.5,"trust_after":0.55,"created_at":"2027-01-02T05:55:56.817Z","interaction":{"consumer_id":"15f40873268f","success":true,"confidence":0.9,"cost":1.0,"response_ms":2}}
24137857967784	\N	24137857967758	\N	\N	{"entry_id":"15f4087326a8","agent_id":"15f40873268e","request_id":"paid","reason":"success","delta":0.05,"trust_before":0.5,"trust_after":0.55,"created_at":"2027-01-02T05:55:56.830Z","interaction":{"consumer_id":"15f40873268f","success":true,"confidence":0.9,"cost":1.0,"response_ms":0}}
\.
COPY nexus.members (number, name, owner, state, due, data) FROM stdin;
\.
COPY nexus.nonces (id, kept_until) FROM stdin;
\.
COPY nexus.notes (number, name, owner, state, due, data) FROM stdin;
\.
COPY nexus.open_calls ("position", owner, deadline) FROM stdin;
\.
COPY nexus.peers (number, name, owner, state, due, data) FROM stdin;
\.
COPY nexus.policies (number, name, owner, state, due, data) FROM stdin;
\.
COPY nexus.projects (name) FROM stdin;
\.
COPY nexus.reviews (number, name, owner, state, due, data) FROM stdin;
24137857967768	\N	24137857967761	pending	4798869356774	{"review_id":"15f408732698","kind":"hold","status":"pending","request_id":"held","task_id":"15f408732691","accuser_id":"15f40873268f","agents":["15f40873268c","15f40873268d","15f40873268e"],"amount":3.0,"reason":"the verdict is fail","ruling":"","fee_paid":0.0,"reward_paid":0.0,"created_at":"2027-01-02T05:55:56.774Z","expires_at":"2122-01-26T11:15:56.774Z","resolved_at":null}
24137857967776	\N	24137857967772	pending	4798869356806	{"review_id":"15f4087326a0","kind":"dispute","status":"pending","request_id":"disputed","task_id":"15f40873269c","accuser_id":"15f40873268f","agents":["15f40873268c"],"amount":1.0,"reason":"secret reason","ruling":"","fee_paid":0.0,"reward_paid":0.0,"created_at":"2027-01-02T05:55:56.806Z","expires_at":"2122-01-26T11:15:56.806Z","resolved_at":null}
\.
COPY nexus.schema_version (version) FROM stdin;
1
\.
COPY nexus.secrets (name, secret) FROM stdin;
3c649e51653d5e593300dfdcef7dde54813da522fcf89f7e4f7c2ddf13f1d93e	\\x6436889f4454ebdf6ae8e2b367621634f1bd0487c319bf7d70109f437bc49685
content	\\x856be3fe36541d5e42369eb629a9dbcfcc1b1d5a100be332f6c62bbd83905249
\.
COPY nexus.shared (number, name, owner, state, due, data) FROM stdin;
\.
COPY nexus.slashes (number, name, owner, state, due, data) FROM stdin;
\.
COPY nexus.spending (agent, "time", total) FROM stdin;
\.
COPY nexus.standings (number, name, owner, state, due, data) FROM stdin;
24137857967759	\N	\N	\N	4	{"agent_id":"15f40873268f","trust":0.5,"status":"online","last_heartbeat":"2027-01-02T05:55:56.727Z","interactions":0,"successes":0,"confidence_sum":0.0,"milliseconds":0,"cost":0.0,"consecutive_failures":0,"last_success":null,"last_failure":null,"refused":null}
24137857967756	\N	\N	\N	9	{"agent_id":"15f40873268c","trust":0.55,"status":"online","last_heartbeat":"2027-01-02T05:55:56.800Z","interactions":2,"successes":1,"confidence_sum":1.8,"milliseconds":12,"cost":1.0,"consecutive_failures":0,"last_success":"2027-01-02T05:55:56.800Z","last_failure":null,"refused":null}
24137857967757	\N	\N	\N	12	{"agent_id":"15f40873268d","trust":0.55,"status":"online","last_heartbeat":"2027-01-02T05:55:56.817Z","interactions":2,"successes":1,"confidence_sum":1.8,"milliseconds":4,"cost":1.0,"consecutive_failures":0,"last_success":"2027-01-02T05:55:56.817Z","last_failure":null,"refused":null}
24137857967758	\N	\N	\N	14	{"agent_id":"15f40873268e","trust":0.55,"status":"online","last_heartbeat":"2027-01-02T05:55:56.830Z","interactions":2,"successes":1,"confidence_sum":1.8,"milliseconds":2,"cost":1.0,"consecutive_failures":0,"last_success":"2027-01-02T05:55:56.830Z","last_failure":null,"refused":null}
\.
COPY nexus.tokens (hash, role, created, scope, expires) FROM stdin;
5065ab1dd0f5b5649da27b79ea8d6ff2cfa938429cbcb33300f328be1817bf1f	operator	1798869356		\N
facd8555a921df54abf4900afd058275e2cbab6531eead875aaa911d1b9de104	link	1798869356		1798871156
7d084d23932b26c748c9478878b97c6a11498a5feec6d4b11ff37a6134f5f1dc	agent	1798869356	15f40873268c	\N
57abc3b95ff654078e06d3a8a94fd719ecbab32aed5c03e9249d16edde7dca97	agent	1798869356	15f40873268d	\N
44f5278176e000e0d4a62c186f91a3bd17e1557e18d7c8e22003c02bc820d71e	agent	1798869356	15f40873268e	\N
5f5d98a0118211dcfaad874f4b19f65d624666a4021c88490ce7d5aafe427567	agent	1798869356	15f40873268f	\N
\.
COPY nexus.tools (server, name, approved, latest, approved_definition, latest_definition) FROM stdin;
\.
COPY nexus.totals (number, name, owner, state, due, data) FROM stdin;
499685	\N	\N	\N	14	{"hour":499685,"counts":{"interactions":6,"successes":3,"milliseconds":18,"paid_interactions":3}}
0	\N	\N	\N	16	{"hour":0,"counts":{"interactions":6,"successes":3,"milliseconds":18,"paid_interactions":3,"verifications":1,"passes":0,"transfers":9,"volume":1000000,"escrows":7,"open_escrows":6,"challenges":0,"open_reviews":2}}
\.
COPY nexus.transfers (number, name, owner, state, due, data) FROM stdin;
24137857967760	\N	24137857967759	\N	\N	{"tx_id":"15f408732690","request_id":"","from_agent":"000000000001","to_agent":"15f40873268f","amount":20.0,"tx_type":"topup","description":"","balance_after":20.0,"created_at":"2027-01-02T05:55:56.732Z"}
24137857967762	\N	24137857967759	\N	\N	{"tx_id":"15f408732692","request_id":"held","from_agent":"15f40873268f","to_agent":"000000000002","amount":1.0,"tx_type":"escrow_reserve","description":"","balance_after":19.0,"created_at":"2027-01-02T05:55:56.748Z"}
24137857967764	\N	24137857967759	\N	\N	{"tx_id":"15f408732694","request_id":"held","from_agent":"15f40873268f","to_agent":"000000000002","amount":1.0,"tx_type":"escrow_reserve","description":"","balance_after":18.0,"created_at":"2027-01-02T05:55:56.748Z"}
24137857967766	\N	24137857967759	\N	\N	{"tx_id":"15f408732696","request_id":"held","from_agent":"15f40873268f","to_agent":"000000000002","amount":1.0,"tx_type":"escrow_reserve","description":"","balance_after":17.0,"created_at":"2027-01-02T05:55:56.748Z"}
24137857967773	\N	24137857967759	\N	\N	{"tx_id":"15f40873269d","request_id":"disputed","from_agent":"15f40873268f","to_agent":"000000000002","amount":1.0,"tx_type":"escrow_reserve","description":"","balance_after":16.0,"created_at":"2027-01-02T05:55:56.795Z"}
24137857967778	\N	24137857967759	\N	\N	{"tx_id":"15f4087326a2","request_id":"waiting","from_agent":"15f40873268f","to_agent":"000000000002","amount":1.0,"tx_type":"escrow_reserve","description":"","balance_after":15.0,"created_at":"2027-01-02T05:55:56.810Z"}
24137857967782	\N	24137857967759	\N	\N	{"tx_id":"15f4087326a6","request_id":"paid","from_agent":"15f40873268f","to_agent":"000000000002","amount":1.0,"tx_type":"escrow_reserve","description":"","balance_after":14.0,"created_at":"2027-01-02T05:55:56.827Z"}
24137857967785	\N	24137857967758	\N	\N	{"tx_id":"15f4087326a9","request_id":"paid","from_agent":"000000000002","to_agent":"15f40873268e","amount":1.0,"tx_type":"escrow_release","description":"","balance_after":1.0,"created_at":"2027-01-02T05:55:56.836Z"}
24137857967787	\N	24137857967759	\N	\N	{"tx_id":"15f4087326ab","request_id":"interrupted","from_agent":"15f40873268f","to_agent":"000000000002","amount":1.0,"tx_type":"escrow_reserve","description":"","balance_after":13.0,"created_at":"2027-01-02T05:55:56.846Z"}
\.
COPY nexus.wallets (number, name, owner, state, due, data) FROM stdin;
1	\N	\N	\N	5	{"agent_id":"000000000001","agent_name":"mint","balance":-20.0,"total_spent":0.0,"total_earned":0.0,"pending":0.0,"credit_limit":0.0,"created_at":"2027-01-02T05:55:56.732Z","updated_at":"2027-01-02T05:55:56.732Z"}
24137857967757	\N	\N	\N	11	{"agent_id":"15f40873268d","agent_name":"b","balance":0.0,"total_spent":0.0,"total_earned":0.0,"pending":2.0,"credit_limit":0.0,"created_at":"2027-01-02T05:55:56.717Z","updated_at":"2027-01-02T05:55:56.810Z"}
24137857967758	\N	\N	\N	15	{"agent_id":"15f40873268e","agent_name":"c","balance":1.0,"total_spent":0.0,"total_earned":1.0,"pending":1.0,"credit_limit":0.0,"created_at":"2027-01-02T05:55:56.722Z","updated_at":"2027-01-02T05:55:56.836Z"}
2	\N	\N	\N	16	{"agent_id":"000000000002","agent_name":"escrow","balance":6.0,"total_spent":0.0,"total_earned":0.0,"pending":0.0,"credit_limit":0.0,"created_at":"2027-01-02T05:55:56.750Z","updated_at":"2027-01-02T05:55:56.846Z"}
24137857967756	\N	\N	\N	16	{"agent_id":"15f40873268c","agent_name":"a","balance":0.0,"total_spent":0.0,"total_earned":0.0,"pending":3.0,"credit_limit":0.0,"created_at":"2027-01-02T05:55:56.710Z","updated_at":"2027-01-02T05:55:56.846Z"}
24137857967759	\N	\N	\N	16	{"agent_id":"15f40873268f","agent_name":"shop","balance":13.0,"total_spent":1.0,"total_earned":0.0,"pending":0.0,"credit_limit":0.0,"created_at":"2027-01-02T05:55:56.727Z","updated_at":"2027-01-02T05:55:56.846Z"}
\.
ALTER TABLE ONLY nexus.agents
    ADD CONSTRAINT agents_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus.anchors
    ADD CONSTRAINT anchors_pkey PRIMARY KEY (service, size);
ALTER TABLE ONLY nexus.contents
    ADD CONSTRAINT contents_pkey PRIMARY KEY ("position", part);
ALTER TABLE ONLY nexus.entries
    ADD CONSTRAINT entries_pkey PRIMARY KEY ("position");
ALTER TABLE ONLY nexus.escrows
    ADD CONSTRAINT escrows_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus.head
    ADD CONSTRAINT head_pkey PRIMARY KEY (single);
ALTER TABLE ONLY nexus.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus.marks
    ADD CONSTRAINT marks_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus.members
    ADD CONSTRAINT members_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus.nonces
    ADD CONSTRAINT nonces_pkey PRIMARY KEY (id);
ALTER TABLE ONLY nexus.notes
    ADD CONSTRAINT notes_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus.open_calls
    ADD CONSTRAINT open_calls_pkey PRIMARY KEY ("position");
ALTER TABLE ONLY nexus.peers
    ADD CONSTRAINT peers_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus.policies
    ADD CONSTRAINT policies_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus.projects
    ADD CONSTRAINT projects_pkey PRIMARY KEY (name);
ALTER TABLE ONLY nexus.reviews
    ADD CONSTRAINT reviews_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus.secrets
    ADD CONSTRAINT secrets_pkey PRIMARY KEY (name);
ALTER TABLE ONLY nexus.shared
    ADD CONSTRAINT shared_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus.slashes
    ADD CONSTRAINT slashes_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus.spending
    ADD CONSTRAINT spending_pkey PRIMARY KEY (agent, "time");
ALTER TABLE ONLY nexus.standings
    ADD CONSTRAINT standings_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY nexus.tools
    ADD CONSTRAINT tools_pkey PRIMARY KEY (server, name);
ALTER TABLE ONLY nexus.totals
    ADD CONSTRAINT totals_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus.transfers
    ADD CONSTRAINT transfers_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus.wallets
    ADD CONSTRAINT wallets_pkey PRIMARY KEY (number);
CREATE INDEX agents_by_due ON nexus.agents USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX agents_by_name ON nexus.agents USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX agents_by_owner ON nexus.agents USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX agents_by_state ON nexus.agents USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX entries_by_time ON nexus.entries USING btree ("time");
CREATE INDEX entries_by_trace ON nexus.entries USING btree (trace_id);
CREATE INDEX escrows_by_due ON nexus.escrows USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX escrows_by_name ON nexus.escrows USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX escrows_by_owner ON nexus.escrows USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX escrows_by_state ON nexus.escrows USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX jobs_by_due ON nexus.jobs USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX jobs_by_name ON nexus.jobs USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX jobs_by_owner ON nexus.jobs USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX jobs_by_state ON nexus.jobs USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX marks_by_due ON nexus.marks USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX marks_by_name ON nexus.marks USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX marks_by_owner ON nexus.marks USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX marks_by_state ON nexus.marks USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX members_by_due ON nexus.members USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX members_by_name ON nexus.members USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX members_by_owner ON nexus.members USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX members_by_state ON nexus.members USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX nonces_by_age ON nexus.nonces USING btree (kept_until);
CREATE INDEX notes_by_due ON nexus.notes USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX notes_by_name ON nexus.notes USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX notes_by_owner ON nexus.notes USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX notes_by_state ON nexus.notes USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX peers_by_due ON nexus.peers USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX peers_by_name ON nexus.peers USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX peers_by_owner ON nexus.peers USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX peers_by_state ON nexus.peers USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX policies_by_due ON nexus.policies USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX policies_by_name ON nexus.policies USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX policies_by_owner ON nexus.policies USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX policies_by_state ON nexus.policies USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX reviews_by_due ON nexus.reviews USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX reviews_by_name ON nexus.reviews USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX reviews_by_owner ON nexus.reviews USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX reviews_by_state ON nexus.reviews USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX shared_by_due ON nexus.shared USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX shared_by_name ON nexus.shared USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX shared_by_owner ON nexus.shared USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX shared_by_state ON nexus.shared USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX slashes_by_due ON nexus.slashes USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX slashes_by_name ON nexus.slashes USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX slashes_by_owner ON nexus.slashes USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX slashes_by_state ON nexus.slashes USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX standings_by_due ON nexus.standings USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX standings_by_name ON nexus.standings USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX standings_by_owner ON nexus.standings USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX standings_by_state ON nexus.standings USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX tokens_by_scope ON nexus.tokens USING btree (scope);
CREATE INDEX totals_by_due ON nexus.totals USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX totals_by_name ON nexus.totals USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX totals_by_owner ON nexus.totals USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX totals_by_state ON nexus.totals USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX transfers_by_due ON nexus.transfers USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX transfers_by_name ON nexus.transfers USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX transfers_by_owner ON nexus.transfers USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX transfers_by_state ON nexus.transfers USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX upper_hashes ON nexus.entries USING btree ("position", hashes) WHERE (("position" % (16)::bigint) = 15);
CREATE INDEX wallets_by_due ON nexus.wallets USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX wallets_by_name ON nexus.wallets USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX wallets_by_owner ON nexus.wallets USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX wallets_by_state ON nexus.wallets USING btree (state, number) WHERE (state IS NOT NULL);
