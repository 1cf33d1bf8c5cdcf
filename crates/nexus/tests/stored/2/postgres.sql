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
CREATE SCHEMA nexus_shop;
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
    leaf text NOT NULL,
    agent text,
    tool text
);
CREATE TABLE nexus.escrows (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL,
    packed bytea
);
CREATE TABLE nexus.false_reports (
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
    serial_of_version_1 bigint DEFAULT 0 NOT NULL,
    CONSTRAINT head_single_check CHECK ((single = 1))
);
CREATE TABLE nexus.jobs (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL,
    packed bytea
);
CREATE TABLE nexus.marks (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL,
    packed bytea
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
    data text NOT NULL,
    packed bytea
);
CREATE TABLE nexus.wallets (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
CREATE TABLE nexus_shop.agents (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
CREATE TABLE nexus_shop.anchors (
    service text NOT NULL,
    size bigint NOT NULL,
    checkpoint text NOT NULL,
    anchor text NOT NULL
);
CREATE TABLE nexus_shop.contents (
    "position" bigint NOT NULL,
    part text NOT NULL,
    sealed bytea NOT NULL
);
CREATE TABLE nexus_shop.entries (
    "position" bigint NOT NULL,
    hashes bytea NOT NULL,
    trace_id text NOT NULL,
    "time" bigint NOT NULL,
    kind text NOT NULL,
    leaf text NOT NULL,
    agent text,
    tool text
);
CREATE TABLE nexus_shop.escrows (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL,
    packed bytea
);
CREATE TABLE nexus_shop.false_reports (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
CREATE TABLE nexus_shop.head (
    single bigint NOT NULL,
    checkpoint text NOT NULL,
    version bigint NOT NULL,
    serial bigint NOT NULL,
    serial_of_version_1 bigint DEFAULT 0 NOT NULL,
    CONSTRAINT head_single_check CHECK ((single = 1))
);
CREATE TABLE nexus_shop.jobs (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL,
    packed bytea
);
CREATE TABLE nexus_shop.marks (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL,
    packed bytea
);
CREATE TABLE nexus_shop.members (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
CREATE TABLE nexus_shop.nonces (
    id bytea NOT NULL,
    kept_until bigint NOT NULL
);
CREATE TABLE nexus_shop.notes (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
CREATE TABLE nexus_shop.open_calls (
    "position" bigint NOT NULL,
    owner text,
    deadline bigint
);
CREATE TABLE nexus_shop.peers (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
CREATE TABLE nexus_shop.policies (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
CREATE TABLE nexus_shop.projects (
    name text NOT NULL
);
CREATE TABLE nexus_shop.reviews (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
CREATE TABLE nexus_shop.schema_version (
    version bigint NOT NULL
);
CREATE TABLE nexus_shop.secrets (
    name text NOT NULL,
    secret bytea NOT NULL
);
CREATE TABLE nexus_shop.shared (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
CREATE TABLE nexus_shop.slashes (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
CREATE TABLE nexus_shop.spending (
    agent text NOT NULL,
    "time" bigint NOT NULL,
    total bigint NOT NULL
);
CREATE TABLE nexus_shop.standings (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
CREATE TABLE nexus_shop.tokens (
    hash text NOT NULL,
    role text NOT NULL,
    created bigint NOT NULL,
    scope text NOT NULL,
    expires bigint
);
CREATE TABLE nexus_shop.tools (
    server text NOT NULL,
    name text NOT NULL,
    approved text NOT NULL,
    latest text NOT NULL,
    approved_definition text NOT NULL,
    latest_definition text NOT NULL
);
CREATE TABLE nexus_shop.totals (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
CREATE TABLE nexus_shop.transfers (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL,
    packed bytea
);
CREATE TABLE nexus_shop.wallets (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
COPY nexus.agents (number, name, owner, state, due, data) FROM stdin;
130208813320625	\N	\N	\N	2	{"id":"766c9a1089b1","name":"atlas","description":"","endpoint":"http://127.0.0.1:39291/0","protocol":"callback","model":null,"capabilities":[{"name":"general","description":"","input_schema":null,"output_schema":null,"price_per_request":1.0,"avg_response_ms":5000.0,"languages":["*"],"determinism":"non_deterministic","verification_modes":["text_similarity"],"max_input_tokens":null,"max_output_tokens":null,"structured_output":false,"privacy_tier":"public","requires_network":false,"sla_p95_ms":null,"timeout_ms":null}],"tags":[],"meta":{},"registered_at":"2027-01-02T09:55:20.009Z","owner":"operator","allows_private":true,"cluster":null,"masked_key":"nxs_e8eb...1908","sealed_secret":"aa25f5fd839dfc2940583586d329640a3e4a14abf4f9b3701bf46b28f0aa9628b30b0dce3e1f032dc8a6bc76f3a2127ac79969815ab59f83e22e37b079a23372044016d689f328fbb2f6158c16e6102c321fdb1238a7196036af5f4e79ebea2092c38a04f7e87a8a8d44d388","locality":null,"claims":[],"is_removed":false}
130208813320627	\N	\N	\N	4	{"id":"766c9a1089b3","name":"birch","description":"","endpoint":"http://127.0.0.1:39291/1","protocol":"callback","model":null,"capabilities":[{"name":"general","description":"","input_schema":null,"output_schema":null,"price_per_request":1.0,"avg_response_ms":5000.0,"languages":["*"],"determinism":"non_deterministic","verification_modes":["text_similarity"],"max_input_tokens":null,"max_output_tokens":null,"structured_output":false,"privacy_tier":"public","requires_network":false,"sla_p95_ms":null,"timeout_ms":null}],"tags":[],"meta":{},"registered_at":"2027-01-02T09:55:20.025Z","owner":"operator","allows_private":true,"cluster":null,"masked_key":"nxs_a6ee...a960","sealed_secret":"d91e4081318981c236311520efd00937433aa11e8bdad969dd5720d435129bfa82db6c05bf50c5e04478046dfad5a663fbf274d5f114567e86155c77a54fba0e7bd43d438070cf7cb2df643bc3d10c4a6866866525b91ca64415594f8f9f0d27402840243d900d01fdf04f70","locality":null,"claims":[],"is_removed":false}
130208813320629	\N	\N	\N	6	{"id":"766c9a1089b5","name":"comet","description":"","endpoint":"http://127.0.0.1:39291/2","protocol":"callback","model":null,"capabilities":[{"name":"general","description":"","input_schema":null,"output_schema":null,"price_per_request":1.0,"avg_response_ms":5000.0,"languages":["*"],"determinism":"non_deterministic","verification_modes":["text_similarity"],"max_input_tokens":null,"max_output_tokens":null,"structured_output":false,"privacy_tier":"public","requires_network":false,"sla_p95_ms":null,"timeout_ms":null}],"tags":[],"meta":{},"registered_at":"2027-01-02T09:55:20.040Z","owner":"operator","allows_private":true,"cluster":null,"masked_key":"nxs_610b...619a","sealed_secret":"85d756629b21066bbddbec2c716fa20393c85d82ba004fea30c01b83114495255b0efb5e1367a08f67eacdcdd718df39c1d28d2fbbb2696bd9c6cac4ce201232c56fd8d2e96fa3b10ad0cc462f18a75565bac59c7b04d94f8a0642de8fb519a291dfdcd742f34648527632cd","locality":null,"claims":[],"is_removed":false}
130208813320631	\N	\N	\N	8	{"id":"766c9a1089b7","name":"delta","description":"","endpoint":"http://127.0.0.1:39291/3","protocol":"callback","model":null,"capabilities":[{"name":"general","description":"","input_schema":null,"output_schema":null,"price_per_request":1.0,"avg_response_ms":5000.0,"languages":["*"],"determinism":"non_deterministic","verification_modes":["text_similarity"],"max_input_tokens":null,"max_output_tokens":null,"structured_output":false,"privacy_tier":"public","requires_network":false,"sla_p95_ms":null,"timeout_ms":null}],"tags":[],"meta":{},"registered_at":"2027-01-02T09:55:20.056Z","owner":"operator","allows_private":true,"cluster":null,"masked_key":"nxs_22d9...2357","sealed_secret":"ab4f8c0914ec8746412724b7406757f403d5ee2a00e9e9ad4272b7888995284b4a1ee4a2b4cd53f46174cfbf6f2279d395e747cc994cea6ed9c71c32626f337eede5b6466c6d19da9098190bd77f080ce2dfbad6c10dc3650452e9ad7f5fa90f48953718675a6ee004c9da83","locality":null,"claims":[],"is_removed":false}
\.
COPY nexus.anchors (service, size, checkpoint, anchor) FROM stdin;
\.
COPY nexus.contents ("position", part, sealed) FROM stdin;
-1	key	\\x91f9a46b2d1da87e6d0f8710733639751e5128ad0d5345a2d9acd7c81406f283c34284c2fda69387
0	detail	\\x00425226254a6d709e58d191b2d6ebd4a3996416b3e443f73f64283937010518346fb00e8fa1d4e46ca5a535e7970f9fdcf07bf02b16d3a65f645e3bff39cf392050c7af803ace03b0b1bbaaf5c12b56f7d7e2466ad70278ed5b83f655b34eecc282d049765ed0f960519c862c548d5fdc2ea34f633cff311eb9b95a973c8f9e4a65ef0c09b9b270ecb0cc40f103c85b0d5d58a97c589bc263839b4fec5e484e06497c1dda0e0a06bd297052a225f0686870fb13c12043f85f9e5b1708540dde700c66119bc4e4bc8ce6d6a02b8dada196b1c0a0abfc12a725351037fda239ea5a933a3826c131473b5afb59a16ede5f93a606af3b05b6d48b4c12efdb72de151866740f1983f03bc1c5ce37c0
1	detail	\\xd327abc961654fde327e1cf65eb4bed5767c1774cc3784c34f0e8683e042b39880d355238ba02b12899a05997c9d9407f8c827dbf6b9e9e5767abb57cb2c771daf4d52058d2f96e425c158c499127d0fc1f9b272f70dc960cb253953ad4a5951eb0e800587fd181ec068844313911ecd0ced6378a0e935315e24930e060bca7a4f5114f080e8514694e63183335a5aeedc9c6765e8b8dc7bb2adb9ee96f935c1176a8c908a1b38ee6ff011498caa4f7bbe892cf9d20cf30db697b0ae07fb2fba8439166d02a8ab0794da098e453ee6ffc64a8e31a867b87d90d7cd0b738d1440c7031354e9d03701a92ebebecd1c76c2fb30eb6626055dfeb0a7aa278ac0e3639f892a111a3e142472d3cfce3e
2	detail	\\x378a4d30fe94429f184cc487e30792ed324e3fa6c5a61764f1d127ba7812dda8ba305758f52ff810b68855ab1c678550cbc3410fc2f436552dd76f2b705c5a8c3d34bba65b471c9b1e5dc2c914ecac03766a626eb3fd4c61a86f469456fee3a43175
3	detail	\\x407a6105ce21ca893ee93ccfc65498e5172b1248a55d18be4f761f349ce15e67923b83343faea85885e4e5abd335386b142c2c06149662458143b785757810b424703705a2a3d2a2c6f9af15504b92ec7ab4bc3c883b41af8510626027cb21704279a839befe2650d2bcbc621a6759cf01d1981048272e888ea2ff852a3a31ca510801a6b871b4fe7f9b98df76919c39162c8b145bf6fefcad99c7bd1cdd8f97ec034d0065bc3da2d77cb3db7d852bb60390cf20720273d53eaa5858c3ad30bbdfc00149b38bec2a7c78c2481861eb1c97ec7f1d320486ae57daca2d201c2e5260a9a3e97b1e1ace5af6bd9e1ffcfd09078928ab9e6f6259f71a8b8c82c92bcd4679179c28399b4f54b8a390ced4f383202eb8bee9a3c2a8598d39963ef14e8b7ecbcecc2407e818d7b38f27f2a1cb4dca4d18908ae87693a2be57f02e8fb4507757c7d5177338858c5aba8684b1adee5d78587df485b34b99d868ee4dde112cf05e0eeefc8aeff15fc113e401ad778e7d6d5095fd1ae33efee6c3f2b5f93fbdbdfe7bfcee4a4126004fa9269533f681d1e514aff6dabd690c8b3159a35fd4051e8f63a94afccc082d87c1dcd07dfe74280cfc633ef1930cc400dce6096f2f23fff7ffa41570dd55e75b
4	detail	\\x4294152d876099dd0ac06d1004be53b71c43a21cc922ea38a78333457c0986c8f31d69a41975e850e8313797a0cb778c9ff7459b8347d83c8a32785f3221082022921094b8ff527deefb8410487a4af4be4c3cb7ffedbc58ddb771183f95d2e9dc0e1bfa73862b91c439c9d24c175d7a03e6e95906dafe9040b899a3f61f20cdd8f71a488d0cc89bb901af8d2d06186d8f98e9e7a1609e363fdd222f6774771fbdc138e20d8d7fd18c95e9fb9df29d6146656412e49f6a19ed2599e9ea8458b8384620f83c6e024b6dc1f95fe5cd1264d37e5480eb65becb601f0f6d6356b4039e22b14b692f945da60682b59187b45bae0e32b4f7ef52cd46f5780b1c62d7cfaab8898afc8bf02f060bb3a5d60ad955fcb6777d9e5c0d8be706fec5901dc817dc9a308fa95ac8edac44ef09f92072b929a5df93577909889c0057a77a39f8c2d2f65fb393fda5b36bb98c865e3f5e228562f30f9bf79570b8fa4dd1fca6dc468d677bb0dec3716dbf26eaac5bcfd5181ec954235dd4b4e7d8e3e4ab7382838a38fa35841c9c040178e6766fe319c3095e5baaafd051f2b1a3fd508d821c79f96c503db49add921f8b0d431d3e4a45bf7ef3db580bd8a0e04dbe38ce5274d3e94635c5d4081f32f54973
5	detail	\\xb8abc085d614a2534aede0a2c937c2b968196889a1468b34e660f7358d99dedb599c83e3fb7233cd0d827e8433042102a2da953fcd1b7f0b7597e2e0ac9e599a802c3d0dc7b781a3886a69e5a2b9c3092a7095b9502d0d4c08c586f7faaa11b69bb1ca6c85932026492df0cefdfbb7b9b8a68ea0ee3e78d2f6f85008fa593b0dec3d2e3f1e2063
6	arguments	\\xbe8d66b51679acd473d6085b699f7f1227e69dd2e588acd853533c2fabed9322519c7ba9d49e2e8eff9e03fb6a313c219a84c75a8c2b3e0a46089548a8e3d76c63ee76072bb80fd08bd11fcd8b5274dd5877543820cda669a9d4136badb6d7f0d91cfc3695c76d503a02afe01988e0ea2e7e266f40a727498067bc0b39155ec8ac33ad987edb95ee0291d9b8d1006baa5a9c94ca9f83a7034e9e13906c7ce6cb00267ab37964656d1874f22d6a73ca0342622fa52d495e4dc30769c0c37e91e67fd6556b2e5e0f0c4c74c1beeb59d97cedf0019f95098e38cdc3bded08e3fd6a418f10397207ce0c8087b6bfa61eb74a2e33f8669b595d910f1190996007a71e8d629b9300cf92916e968392402b93fe05257a34c9405ebf100e74824be83332424210873876b38f40380f617ec0c305926a9d6920f21263f629896d9def69299c33b82a3e6942cbe1c66be8acea13c4119911ccbcbb2cd79cc4d8193373141b95f34aa281999dab10de3a7f68f65c48bf911de739cf32e0728e2556c0bf205290a7b71f7816f8225368549d334e5682c904e9f53a3f141a97dcc5959c664bb8611ec65e8fa478b50d05a868c8331172315e0d7b0cf58c70517017c05ee45757664a2b8299de320a6924069d0413b050637f61167069647ba15c8fe2ce5d5a
8	output	\\x113f0b227a78320b3171785c49c07ba2750afa6e3b7d8663b4a7b8553cfa9cdeb55d5e5a2813417f360f2271a7de48cf57723ce3927254652357858f2aee3d1afe270a44edb43b62fec721aff91a332a095db2e07840b8ea40ba898019b54603189715ea55fb044b60266af8033343404a54b4103b912187c04e6199ff3f1d160ae29ed01cc0463e49aeb6d711176c7c7cff8ba01cfd948422dbb16d84089c6d140d806b1ddd68daccd7adf52f6fad060579bf1a8418f62033536552752a87a9ea9720cb41ffac55fa4d0aeed138a6786f9af5fd9bb2c41b1452020aa29fddc73aa87bf1e32802301e2046ad2791fc4837133cab04c0d135005acdb7d5742e0a06941cbd8687bec53172e91f24e94d20922c4be1c1c58fc595af846f402953d9022953fcb932635e07191780b31b47ffd238785b13cd48afbc95ce44f69078afdb2e34a45277e45dbf5b85fad7d46a214c5faf564724d8679b54fca8deac9551bf8dd14c51dd67f8d392c2c9df5076481de43033da46e88fe1fa4c257ca81c77eee28ef25be545e906e8da4535cd8353f17ad091bcfd877ce47ad8cb736a2e0bdc02aa08f039f3dfb50195f5d68360015429eea55deea56210c7aa6c70d98a5721702b3444d54a6a0b2903cd15dbc1697bae3e8106a42bdca5ce97cf8d753fe0f6f7ca49c305883e4c519bd1473d033679e9b2755995a2e0f7d5cc9e8a21a6a89fb4ef25856115ef2ee4dbafe0caa185d88bf9808d6b3e5199d1f06aa91aacf58f299a8f7e48a3d42f5a49035ec9089681e3cd7d92677958d3bbcf4855ba0995dc6a14f5bdda66a1ebf4e8ec244bd4f1dbe4b5536e309c3db5c39023417e8d3898f661e106bc5e5d41a7922f39f7222ec196a46c002fec86e7418e86d4197c48f084e68e43dbd97bffc8e0e9f7f42a5b17d572a2b890259349eaffe95683a9e7fc182154c65c024997fda1d1e8e77ac87ee5e253e86e3c17cdcb7a757e94061f021ad1f329bb4c25b7ba043cd8856acbf7b0d26b7e4565434ba4d27f8488a5d5e51cc11fc4758bf188c14e7cb3b9e185d53a1221d0703b3b3e884c35cb0b302510852dad4b512588dea4dfe02ee8cf6d31ed3bc84126664dd156cebf5eb1720606c02614de373e16b39b7519720ef03afdc6adfbd60aeb98024b34710bb15e7674682365d0fc5362a9ef0c812caba45a36a2042986c901dca19ff412692a364870453a82d4acb5a3de24532d0cb71ec10af9e9c91aca1c739df9e38cc818a2d72c92c00c06e138f2ea5dfc69b4fbe0a1f8d63b0837819a92a703586b6efd46a6a0edae8911fdba6ff44fe32468c7a7f421c42743026c8617ad4c52a6f37b76ebabbd5c5df703c2e2cba3d67fed65da0a431f1b6359328e186ec15e41fb203b5402fc2f406f6880b36f917375dc70d3848debca86501db694b3876444ab857806e49168f46edaf69726b30f48c0cf6c26b1673be12c799aba88f55950aa58d8477a58a7a67b434286d84cfa10a7dc7883f605c86b0e35cde58d5cb35f4ce87d2d9548e22d31d1fa86edef3dc9c9cb45d74b0563c3c37d5ebaf5f0327a019ee4dcff272d165e340a4197ca0e937282f21000a5ba0c769a4cba1f41974734ebd75c500a2c685d91b15cb492702f1eec322b7e6acfd3bfea7c6150f1cd33f2c170c2a89c5004b2d31ef2869f821dc5a96809d2e693fe07e98e2ebbd269b910738bc35e77c08d77062b1c485d1f73a32a40f58a793ed9745f63438ea924f863253bc7de225f167b943c124ddab249d28440062cac2bd223f8f96d8ac89f65b2449aa3fcee6ec0b788957fae4d1373e6b780fcc472cf965068afd182ca150534329116c995f87087a3ce43e987dcb6b886c62f9184cef471d35aeb0d8a4690e03c43efc4567542bce425c1d0d13966abc1f0aa86c2798a7b4393975cf3254a7aa05f31cd02b88f9bb36a741a33cebebe3d2c685d693209169b83e37c82c8170010b7fb6a066f30084390a0a5a42d8c7a1d85391eeee25b44b40e1a5ad6aef62136bd5eb84c95bcd6fc612a42230665de9f7e24d8bd86ff3ef8b9dd994560f1e934b94001d49fc5309f62728c23b2403a08cf48015b69430349202ab2d17fed65c99d95b46fc1733877091411d8f515c47d8860823879225e5c7d6294a72459f1705a2216db4bc88a0d8543225fa1270d76b08cc0b9da9b4e95a4d5329ae5e494623c9ed089c50727afc37c72d811ac09be2aa03b010dd6f7dd720ec6b40ba7d3a8f85530787793b05c4ddf8b723fd97366c731ed93646a70c8bd75b13f4ef10485bde875becd34620b5abec4eb4f3b2477d30412f1e919c10c6f4230bf3da035851d65d34477c19f7852adc97e9f64338dcd2624d318325ff172c78b6a6a8613c6f37e360c1a996f9f41859d41ba8554c01e6a4c34d765df87d0cad8a72851ca492783d80d80997cb45191b284ef89c13cf79686408ca5c6674a9a40ab48cb539e861cda1e4d8bd7739f323de8279efbc4057d34c03d9df781566e4edd1ee4570b8f7425fbe4e2d4ad7d955c4d4ee5979062faa9744e93726aed46ded70f5c92efa3e57a5b2e1209f899b79797a7fbb881842afbd0a879c9d590c7bd1e99836ee7371c2b593e7c8cfc2b89db55efddd855bb60afa8a9a28f0a3b1459d776f1ba0da780f79a74356c985e5c9890dc9c42707cfd01e3419169754911941b4cbd1afe3afdff713205b2756dad2e271f3b3dc2be2675233f4a59b8aa208593c0f3dc646a8d3271184fb50ae6d020b3a46e3110b3c3b0655a55175b5522cfa8bdf707ccccd987ebc0a25492201968a2e8202d221a613d4634c3cb158f0d3541e925c286ecebcdae867945af6e4eeab082b11009cd89e1c340308b1252ff858d538692238b5cfef01a5dd56045c51ee3109e1b04a0ebc4de1c79f00664f76dd47303666f66cc7f1c3b6e90dd31371e81d7cbff11c9e4d72e4790365d89c7242b15e732e35a1723eb63a04cc8beba9da768772abc79473b3cf9d4b775091dffc6f15891f494bd68027e5bbc615a734b67367f057609042842fee5ce93876b372350db1722850debba6d6a9bfa52be6f1209d9c5dd3e9c028fd8b666d1f198c9cf1cbc212d4e9c1937bcb2c916928e2274bae1dff7051b53bd32398ed3025dada13227e48b19b02c1bf45f4a4f691b70b868457460e1dd373392291e2a73bd2cabcc54423d2a92bf238e24d87d077a68bb6b68c1c72f746a9a089f129990a2652a3b99ff51c0ac6a4e7e7e8058999ba27f97eecb0a7f0c495cc92c9ca5df61d25266863f59d9311e375e74cc7c950da6b992b323af6b131531b7cc27ee3b5c4ecdee1869fe8d730412e2385cb12b0784b439b2281a1c155bced1b9fdb4764d5b78e3ce3ecd70bdf0d24f61d4fc3690700099d06a9c1290b089f598b0fd102cd38f507e86b2ed8666d7a2a0d6a5a7b4e281a4e559301fbc4be95af9e49c7763bef26756ae4618a84d376004750b5fc91abc73f7d3b9468be0472ce63ce906e87c2d74a4c6ecf9cea97c70d433154672c672cf5430de0814305c201b4b5255661b6b79ba36a8411c6a5126d254c979bc3d9cc2b43361b87858d61628e239adb2968d1effc5d3ff0ba9f15bb9e72ba447315603522b8ca67aeb3ad866f09aac7194ee49fcfab4def170917fd70fc7d52169af25b15f1dc449046f6ef462e31e211907bd44820062aeb9b98b2cd5cb8c986d523b6b68caa28a8ce763e44e598898c8990ef0d1a321414974a9a10b72304350a5905c513c1008b1afc2f505bf7e1cfa6e4357f129fdef4274c40782a7c229df03fed4e686a7d1b605b55b74586dc4e61561451f0e47e94f58b771533dfca5512974e4c475dc01440788797690bf0452861c498ba3d3a8bb147f35d9c16451ae97d50bb9280109ba3122f13e5d9ee70c2daf5bba95b03b3f0c5b1448011d2b5af4b84409a07399865dab2f35454537365534affe2286cc4d1a3ee93c51888b1af163046ff259713c1cb00f3513aa2f48d1c472c4b922b41e1c623d22f0602e6379b32221a59d0f859cd6fd848b91ef341efe321246d28371d4d492140b2b146eea1831e9d08ed381439edb7c8db116dc02b291e317e002b9713e390a11c0dab654b7d68bdbb7565b9bf9756e48dcd735a698bcb4d03749fd8815a1e45c552993b1b7896e53389377c8e93eb35791bcfe02b36f1098eec7992c0937b205fe39b60fb90a071fdd3258415ae1740247ac1f6455e3af37d92729b0fe1b3c5445e04d4c9882447501e7358a0da22c32397ad9f468c4d736354f97
9	arguments	\\x1576c5b0b2642906056566fd1e907739ae5b6e574ca933c5e06d69b45fa1b61a32811b2c50bde0c2ee086ad570a5324ab0b703899422ec4541e6972df6be147174b8ef9ab067222af72fdee3891383c0486269f9cd186bbbcaa1f049f3ee81a835f98a92b21807a186c9a9333fe268126b0657e73880f67bf115916dc3caeda4828149d1e6a393dd41558dfa367a34e07e70ef65ecd7f7a63c0f9dbd657b506b60c46925f163f575a52e792d2715d97b2abc51291ea542901c2ea57eb130c83cd000e0a237eea9b85be42a67a7a2ff4d45405545446797b1db672f0e867d6cf973376db3bc631b831c31b91c0208c209bce7f7a3faab398bf2254991f4c8c48b4158ee6362b82f72418955ccaa91bb43c5057ca814c936921f2acd96c5ab46f4a2405f82d134fa0426bdb01a188809708d8644637101805c60c03cc7c5b6c5b2091c4990533dbd0638621e9ffc4e1762c1373f6d94f6a60047ac8b0d8a88d81821cf3e37f8cd9162dcf55a91938f780518586d7693e78740a19b675458fa64ccdc7ce41998f696d1421fafa53d6cdacafdf3dc902e14f5595a4bb20018f350acee08846b58068ed08f67b0f03a726f7e4aedcc306c8ffa23d8060c48bd3f249ced752cab9afe2eff00885932759dabdcae584a50a78da2677dddbafb73f68e
11	arguments	\\xfff08a7c224ae038d6e344d5f883968819d3e007d1341b8bc0a8be0ac3320066b5620b083655945fcd4827c547dc1b407dc84977535da2a7cc68e36edb42ada94560e56428988455cbaeeabcbea2142fee67640daf
13	output	\\x6a678d13b4723ba3148b3b257343715d1c8013a939587f6f1618b212ba6146d3b7d3b8f44fb337e239c234042c18080f29bebc78279995d6c36106161143f767467aabd7b106a562d0c6fe0feb9b38add67ed3734c06999a6bc84356490626ee00ac4284733540ad6ddf8bd4189fcb4e27d8493868dab48ea7c8e586e72ace084fec8ebae302bfd57754f7b715e4542caf935eaaba8f92aef6679a
14	case	\\xcb18e7df06d91125464fba6027b5609cdf1a597607e28bddda280047a7a3c0e8f6efdd3479caeef86442b0a81040f256046f5325e6a38ca15af31449da5a92e4f15a3f5dc22a464afbb08ec5c18de76bf32c109eac9c8d1ce302fa7afaaf8b1eb213507ac9d78afc97e0f5796ae10dc7256c282d58cf5337c14b22eafa7157d43ac542e099869a22acdfe0950a3b571c32db55ad698e0df27248296218327084da03169483b817be5954579bc9d796442053d02db644f330431c406614c791424d949d76a63c87d52addb2f2d401ab4fa7e2b4498a
14	report	\\x77d862575fdff1eabc3c3a51c991202db099b713097fa1425d53420dbf45239c44d5ce0750e9ee81ccba0007540a5108afe197597dee956ff4957dfbf9e98fb1ad01bf7806e4355b4c0a16571a9382faa4d90f869c090f056393775ea4fea29ac2e42ddc36a01994d7ba0d0818e1f3c3c2f48b0000caa707dc72ae8a316a4bd6057e5e5e7896c9473c26f425641ce0180ec02606c852b60622d29cec037323278861cce4c15fa9b7bf0bc76c45a384969f2fe29eef36b36f9f028318d17d29f6fad57fa37b30ae6b3457a516f56079c1116802f6436676034e7841a82465ef7580e17726e2aad0390de40ee397d2b6c77c69971f63b98cefca316fe6152e981a999962f9a8683f5de925a82de6bb5a31e71b01fa82c121bbe9a7412e4af722038c466085ea82a1df92bbc3a79c21cd3a8b43ee10fb649beb740a88bb7d62ec9886027758cdc74e51206ce1fac4977a0ccf9212cdab0cc2f485e1f6ca8a6592ce8e183f7e423d7188ef6d62a46c53157a6665c99fa3d91be2891fe86cad644b1015767a7b002248fd46fe0e8092790cc6f86816270c493f40724e5aef9a398e6a8e2a17e3693406296695a3edc12cfcd5671d90b940a5908d08e18406c3dbca5dbb55deba087f83d8d2b8524152d05a5ec99186e804fbd8ec02897b76f8008b52eb9b3d5240a9a53adec9c35bce17d266b10d3692db2522a76d56d342a5dfe294d430af21cdb04af63abc9864468ca1913ad2ea54dfb8f1d21554401c55f66731e98e9559a7c760e79ee99d1f9260e80abf4e3c34d7133410c46c3688f8e0462dea643dc638f37e75a1786d9daa75c6292fa9e2af4dec6d283e43af7e029f0532d39f8b77051cdef7bbceddc4582090ee5094c913b602a1ba4376dc189f1a298d040533dfbd47b38dbdbc1a024b10efd814e8c87daf41bfd7a908eb038b0c62b61914e3feb8395b3e818a08ecf984049339448fc58872a58fef8a8ab58757ef3d9a6ff31ba849d6b7974ff058fe36f82222522a4508e24624d4a219536ea628cf75269867f24a81ee0485019f42fb5bdf4a5e0c24caa4e256bd191b72714513d693b5d887e39b3f6f10453147ab153c8f5ad65aa3c10f92ae70938e3e042bec7f6865
15	case	\\xacf9c378358931e1be02184360be293daaf11870112281ac6df396e618a1a2f88beea0e4e7d9fae1f014d4580b918eca6748c05fe57230fc367e2757071a16afe61ba7cd9306c6c5a07e6d49d648a74ee1c8155e0348c30e9b7b806d03e06c9039b7049a85e55e35b1469428a1b75bd4c02ee5e8d80f3558e4f2a077585823afdd46880b034944df6695ff8cccd1acee5948364a58fbd73a5a3db0a68e422d5efda02be90ea108ae30cad4055dcdd6d438a78175c96cf68762e58fb2d40aad0d3a1043cf926e007a2bf96f94a6f8c5422d9ed37ad2e464873147
15	report	\\x2a1096b55b455eb7b63da3e33f54641ea2e4eadfc42f6226c78db9b76f24f1db8c0621c58bcbd68802dcd4d23859334a150e497abea4d02b077df29e1fee4afbabc2e8a08818b8a244d2c6f9f8554a0be8f0543d5447fd61a9e24f1fd2b6351f224b2fa5d53a2054d971194c2d24e6fb7eba63b819774d06743929e9272b3e60ddc802445ecbd2f528c3f778fd5fe5370b246727bf4e2cabadccadeae7ba0dc629cab12c3ee778adacd8681c6ed74a3ec6386ecabba38d0cfd63b755a7ffa39ede13c23a8369762c80502873cfc7bbcdd4ce2efe03a7b49f4ef10e875ddaa73fe73dcd0dd717be6e3b8620191734c2a0727e2d34be0065a73900478745f85eb8a8e82dc7e635e7f7c1be285a5ffbdba9c1c5295eea1f89e4e07ba3c864eb21bd89fa41141732e9b64190f99addcc5ad8f0f50da6dd7a85ff6b7f76ca89c0a533e1bcb96ccf53cf6a4b3309bfb8f677c234a16374e144a3ed72ba4f5339c09f05ec0f1b66a62ab072e4a1540f0f0b4676c0b820d80440867ca0b3144afa14bfe1b79658bc9cafa5721771a047fdbebde242ec63
25	detail	\\x3310879f5185fcea3893822d1672dae02c896c1d3ada30f99e883c23930224ac6ce8485de495c13fb2b82599017a9eb28cc3dc52ecc1613f9cd238eb363d527ae3a6423d60878612551e2a451e588d05dc4b7fb982a4170fbe1fba10c3c7275a18f859dd30320fa476785188ee1d0ed8331764fe2370af9bb19e09f214731c03e3a39d3def3b0a42bf7fadb522c9caee80fd06012df35a6f4ce66024c02372b550853d04b908875ad64950dadfc8e1f11a7c550f820fe3f5cee2eb36460ec659ba2dc5251a3008845cf6317db760d4bcf52e3ac5aa88dc2ed802f1c7dbb2676462021315c8db3111
27	case	\\x2fb753f2ed1061662cb4c4ab1d525a7d70cf40d497a8b5f8cb036715bc276ae5df1dce52b116aa3789dae92061e4021a0fa78b05561663965648013c7c701546be4aa5258d46405987ce0b3deb7599db17e4fc0926744ec98b9315a93478a4487cdf03df5600ace3b59ab654927225ea4434cc03d2b201a2b42ab9e555e92b0fe2ee039b9edc5091ab9ae2ebea18e9f8a5fa845e5805692cf5c55612953290dc8f8db43a6160ca96ac01c673628e497b491c8b8e5a43c1b26f0712de7deff19dca61c51c040bcde9127e559bd5739ca056958ec6c900db3bb408e6e94374a37873bb85fc18987a8703024c1ea245731493d027e9e13977cadedd624f521cfb6e000663cb374d84c064de7f7b7b370aa8e898cc74372002a0555f7ab9d053448fedde80d8fda21a015ee16e2e2be67faea8a69c021ac742e860ef45c02a004483371617b83922aee334c3b314e6a42ee8ebbc65b717b3205899e8ee6334b5df7a745e3e296d451158a3d15fff402a3ac03ecac0bcfc013ec296ab8abc51c7ceee83cba0f287b6dd247828119d70f5e1ce894be2101741cde75fe5b10e90e4036cfbfec4f2af6191b45f0e09c9ee2385d1b034c10c7fd58b892dc230b4baea3f3f852737d1dcbc9ba07e73f40187c6a0146a678e9fec2c8dd8656d3738324eea7fa0a23f2812988ab263d77f6c8ca1cb5e0df81f0642b530b52ab8
27	report	\\x8df6101d89eb680060ad6aa9e3debd27de65d91bb23c5a8ff7dfc2f6df286dcf714b345c47704a769f830b886270e9a660073286dc2432238fafe94420ea0259984fd95f234dfbcaca271c0b7d86ee60be2f92772302b5880a0805a743e8bfaa30763b2fa968c4392154ba8a936305760af60c230477367abdb0d70898ac6c603f56d42f80e09b24b18b287164b62c286a97809bc8071168874d83d90402112cd0babc39564accba4958688ce8923bbc1f2eb289b676b7d91aae64693698a4270e5eb4219c42cf2bbb7c75114f41bf5833261fb6a6e7ff0a5dc5cbb7c7da3fcfab1b9c513a3b2126017775539da89f5c1e70453632a78ecac2614c9dbb6b57ad18d12086448747a84a38f11515495532aa2095e2e062f02a9b6cb406b2724a45df92b586491176f770d1d017b7ec2ba77038d90456070f473e20a4ea8e2df62032ff523ac5a24a6f99b622c06904e6dc5560995b85c0784d5e45d7a49c60a4ed9144524994627ec63929ea80b0d1c765528bacc41e848833df0178886b8cebf5eb522f47b7b832c3faf597425c9926b568ce49beea14415a413b556996fb9dffed033a0068b4a3f23d2e1d25fdb7317bdf640daa65856602c63e1c698ce6837b17843b75c1288cd180ae6e206f8a162a8315e9bae6073cd44b17d010d85681e12030787eb9a99705c057696fdd1d4c521c0cb54e7099c074d4b39a1e9d939881bc215dca1a22295dd3ecd47f2eab08f9efa4b189d17b051dfd666b4976f5976c0310b483c0ef70e48caefbdc725e682a7b35fb8bc543ff35502616a4243e0ea1b1a5858e06c50025678e97c8f8d2657c953ea9b5f98b40cd10a5a17ce5044c29a11d42aedc23ed4f5d608a22e7c70acf515b52e83e47f46a3cffc5d54d5448a6f6109d8b2bf14f4a761cbfdcac640991ecbb50c7c4dd926a81f6d971f2b5359d9e2d86c35d8754d65f4ea3ae96b99b785bdf3477620f4e0ad1400ba8ec5fa06c8ef87268dd7b4bb5566258e6f0f3dafa6ff1142e48f5dd77e5e04fa57a63e8f9dbe1c417391a1a78167a108ab402f5d0db7766906aace0dbe8cca7c7f7b322a124864f3a61096804d950cdb21cf9ff51f1b73826eca611a3e35414783e9dc9c32c9ef19152785c9678246a5230756a4d3dda7942fecc0b5b1617315012830c18103322a00cf2b97d7da2f37acd8e068df98546b2f51ca7a497b383bff6299106a6826e9d14d4ec1ffc9ec38984c47f73c05fa0964ba4df8bbc295768acc8c1734865fd2ecf38c255aa65a18233e0d38098fedc1576543ba19a23f79435f73acdf23909e83489f40d45226bc6bfecab18d47fbb5d4cda42e7130c75b885bbf1f5f17eaf6f3c9626a5c9785f877e2f376d0ae48387552a2d4da0f1691d9e06366ac56736bd17f1e841a58f480d1cedf812994769384ea49353325943717f7e8c572e57c4996c72fbe430f0140aec122b1cf0740a3c8dfadbc5606fd07bc7481725931b2610658039e969d6e8ed470266c127204ecbc81d0ccc5fdb5119d37419ec763e3cb2b9bf23964a645d7d4301e19117b7328169e218ebadc80716329b78b3622fcf419cce8c036dc17079c8f57548418a3aac5d1cc5db41bbb5e65365eb2b1ca707fe4707a02cdd8b9bb421673bc3ee22ec3be65ec9a2f3fc6500b8534d3b178e6d1645008da96a1b57982ecfe49b3394664cc61effd2860ec7320b34e9724fc4659831658ac811911a32b36404f7903a981717228f5c21a4a5773674132359abc5ebe26efa217812c53f5c2262ac98f5f07637c17e3386bb9ece9a1bab087ef779cefdf2ec36efc7d4f37fd1020ed1781a05185ce390e8513d697d09eedd73f8ed89d9bd14e9188283e64ebf58b38da4555c97fb5a5647499f3e7f70828dfbd3200ce81f9ba0a15cd18fce9ba7ce3df449453a139432fa9aacadfa4af7847e1b13996f05e8d2aa0dc051
28	detail	\\x5016e1379179ab7fb638bef572ab38bb058e516be4b74dc5f422a0c60d6aff3b4005aa860638e744d3208de6a7b9b6daa9a552de8ca7777e450787115e76587d687bfe4ddbe287a0db5c940874521638c7823a6fa4dfb4954962aba82fc51019c99691d8b77988fe2d3d78cd31071fc82c61aa2381379bf288f16b9c1e9ab27aeb061cd0240049f9a79351d068724b537f8e011d8c6d578035a58e5f8a560f7593e594d7eae985414eedfbd9f134bceb1738001677e993d353d2b9e2395e06b1715c63d75f0d493af70ecf8df066309597a687e8c4e5d658fea540e36f7d861f21e1ba6d223cc6aaf86601f27e38c18d58dacb74d05d286523c965e0f6cdd017df7c61eeeab408f4c273bcc11484ba0f2fef6c4eafbb6f1db1a36265dbcecb172137f97dff92b8cb88968b3c18ffdab2560e71dcc721193ee3d3dd71ed76236ea82b712c7e1f7f917e3383876b36a5f3c5ab9e71818001250ffa1ad23c0bd08f92123b8975143d91ec64a6076709e9ed55b195776f5bf35eef6926f110b35eec5ae4316acf9c9e5a318f9b2735e94838cedee6a1a9676e3ecb58deddd655b097d3159d4712f9136c10dfd013eec3198891daf61660f6cbea8a236a2fd9c779aa46e267f0da71c15427388a47eeaaa355d70b0cf6d547028af0376cc6b9973a43b86411fe4ea6d9c4c53d233b4dee48b74177b9ec3a5f7f40fb26d2de6079188faf8e82325b7c23d0a6f053c5f7a713dfe8522cf296490ed3f528823f6438b24f97bbebba0bfe322add0e97bbab8e9ac00d6793eee1e9b89a56e3e5f8e4028bcab572653b1444c3ba8bfaef78c280ae6c34b92d2bf582e31db3c6289b7bc716dfd99024c019ab8d9bee57e7f8d3ac50df601f9d3537e65e5a2d623d00a7a2d1d4ad92c26326c005fda0a54f407cb1bb211c38e5bd0a0abcab99b2cdc30cd152c4957c94fb195d7d946b14f2c4b9fbc47768387c25a718b8dc47d53a5d71f04d593d887e69c18d32dcfd3466082a2dd2fd8d7640b2c2a91397929ea7e2e6150f2897a1d4743a34d86fe980cc8abba6bc0ef885ae6cc4b8acc7dd88fa674475862fc94e2ca9982b20b69e531821deef53b472a520703c47121a904a9abaa433db14fa93195c645d71da14f55f1839e6960cbe841606056210bb1378b440a404342de311f0c9cf92f3abfbca7de4fe51f979dc912b3ea82b88a9281e82929b8b258b1c403116b7a364454f85f4ee0388ff895f32ab80be10ce8da8bdf16dcdbdc5ed59157d2450a0ab6492a6e5cd50b4c19d0a94a2c5c2bf68343682e7ca9e2d70b03639f2e556c09db247992e343594f9d03aa83acff70a4eed69988439168fedb97e5c7054795a8e05c72e370c669957e4ee065f6659a6eecf55614dfdfcefa7923245d4aebc669c5d821f88ddacd7ff56eda14c77d88488d5f7f2b1e56b291606a7ac286fab6444ce0b9d05787e5908e854b16c57b80349c88218e672eac3eb40cd87748d8ea54a241d216ca5229b12106809bc586224140973e096cba6eed41bcaae6b55325b5e63adb27ac48780c720340cd04e74cd4ae3d3e82ac93e4eb49c478e2185baba420b921aa93714fa28cdc34f21c440a46c6cdb30096995af3ccca3af90882a463fe748909393019932b5fe2886554aae3c6621aee81640cc7f4697f3b5344a1510213de37088968539fe7b7626274bcd4a667b429f7b3d47ea602db833e5e0d4cfced02d246ccf6ec1acfecb5647f7af095b3fd80d60758dc414620223df9a9cb904602f680db62dda15e3e57527d8c3eebfcf0f9d636885f9f7492e6d7c79adff7feaa48e85d88fdb093b755d96f1131a68d64ce78452fc039fbb13b52c69052f286f1c6f44a162789947fd3d659136e0decbae08181b0b0f7480e5420b729b6c4c6fd6bd7006452debfe637fb76bab3c872a0cbf8f99d99c867ad036085dbf320122c0d5ffd00000a25de1fc47429b96817e8e1a34defa6a342a7af73f6a6155aa4679c66e61c6557a52e22818cabb69d22862cd6b893cba7d24a438c6e26eb80636c2288d031005c3a1e166466a0ba8ff7c29629b086fa8415e3847b043da17ab773343d986a969fc7ca5d3d558956bdb443c2c46ca37550847fcee58351895bdf3b582d3d0220fb97545e1eb17909a5b3795395b82ae81c5d9d5f98925096a368f76856f483feff2980ed03d4296faa9ca83751698918f4303d9f3b6be2303f56c5b8d40a067b6b9679a8c0b250b314c299ea6b1098e8586630ce092f0245847009bdcd862863019c1afd809a32f6f4a543d37eb59b0b27922c62167cf71c4ca0d773285f14a071df2929fc35bb6f8b9e706b5de0440abd40a38ab2d098f05b458138e3ad5c5e3e83d7da0ebe4b0dbc8f0b29b35cb868263799c0cdfce4ad87d98d3d963451fab40590b63b3a2db85cca44bc7fdb87ef23a39cdaf179e06d24c96eed03990f5e33e711ef8d174177106043915ea3f545bec003f40e976168029ce803904518f7ebb6be8657b231d32e53e8a65bd4b37dbd6bf5a25e9650ca93abac8498408c55a00eda2fe62ca41120cb6859edd75b8e620e7150033d4af196320ebf1929307f6e5321462dbd1ca1a651ad2ab8e6970741c7619c7c427d5ac3228244c8bce1b898d00febbdb15d3ce951dc4300838bd36f093a05ff63f8a76ce1005abd60adfc88b4aed7abccec6cf5b4af4be18e82945d420f6497fd29064f3478d6657feb596abd2e3672eb2bc2e02dfa132f76f5e6f6f46299327cace02ddda75d1d630ac1588bfb50784a4ddde3e86dc2e1616dbdd9b2efaa607af3516bd806f53491edbbde69f9bda7ce23745633835d48df44b48a62dfb79a7a8acb147dd6e4f43ad88c487c1e34e7f34a3445b2e79b8c00c199217223127726b599a5cee5106faf68a0bc71fe9c8e7be4f44c6943c044bb81beeacb2f70badbed440afac59e91ee04449c983380fd0ff64395d86ee364e6e4dcd81429dd2e8fb294ea28a167bad942fe7dfbe6b7838b7f479a1f99ddf31a3c66c1825474fe98c1d841e848645bc6d85ffda46793f56ac1e707e8139c128a3c6c38659a451dd20c47fec7100bb5efab9e6d4f1911340c213fb69d56c1542b6ad22296d2d1fbdd86f85dcff4720c11ff032cc318046ec528b3a2c5fb961c651b58035dbd81ebc873d4d483a6c25cb68dd7af33b6c14bf013fdabc5391a4612fd03cea15300f9760f9c5aad40d741a6df9c8cd9e63ede77fa1d658574185d382262fcc1a0fd1beec0101
30	detail	\\xde399802e497237df31e43ee139470a3054b0a4be1e081c90d7d42e6d0012869bee9e886c1bcafdbae1751374ea8187869bc31cc9e8d5bb45e74087d18132b222f6139c542f95b4d7513ab09a1f1f3ddb89be54cf2ff5fe074182699fa438270cb58599950aef68be5afce7d6a14f7801a262cac209e99b283170311661b3fbaa2318313443f6708a7afd94486e6a85028f75c9ffdf9b0255642253d22e6361772248174469188f563afdf8e1a4c60076ace1c26e250560a4a146b6b112b0ac9d9ee63797151e067839ed5b901f7e991d2488c04bceb78229ce17f06277353cdb984c9a2
31	arguments	\\x93c30f210e26e1eba2367f2fd8852fde0a5aa03557a8e9c0043c82eab8ac7d22526e20ad7f71e4a189dbb0c1b10ec627167e159d89f58ad1bd38e98eb1f7b719c9d1b09c6a72caf421cfec46e9659b52f6999a2184
33	arguments	\\x626fe8c655c2109498bb4410e4617085a689053e3c775c919b4824192186077e33ddb2a26c09487422a6f9db4fd098384ce24f365c8c11c0bd1d69abae0cdbf79be26dda7e1c4b625d5ff1e8d7e8cdfe717d631e8a
35	arguments	\\x2cdc0677fc28fe9f5968660d23750dfc8583a1195e9c6ebdcd45f560f6af2af7b1fa032a4174102797aa76b44864dcaade94068469b44810f67f6576774256c548c014cf187eeb8348ff520bae23e9a5bfd385b34c3a4f
37	output	\\x7aa595459644a3bf2a84b05ff21626c2868e155ba083412fec98d387f58675a9029f776ab2d2a49444361ac6bc5737495680c01e4f1ffeee7662d6f6fb5245c885af6d9d4e95951a272bca63be0f2df1a75728f235a316cd27a546c619ef3879d4de89c13f04bb99b9d3f978d8fcc05a017105317c256e37cc60ad710ded
\.
COPY nexus.entries ("position", hashes, trace_id, "time", kind, leaf, agent, tool) FROM stdin;
0	\\xac22bbecb9a9088029bb5d59948e958f8ca227b11529931f474e93288f6e80f7	plan-1c607d886bd7fd5a	1798883719914	plan	checkout-agentJnp5AJe4DkIPfYux_t7pKXdNQCtijcdQ3mrxNthZ0CYPlanStep"\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\nPcpQlcrtY6fxoDnq6yxaRFVYpmGIbw3BYLB5CZ9_lPk\vgZ3Npgzc10Z2-8jE16LiPJVvUGEbQQ_Z_6ORCtZIswNfYurmkyUKVZBgbkCL8qloC5i-CI-l4xBwVW_21d7rBw\f#key-1\rstep":"declared"2027-01-02T09:55:19.914Z","trace_id":"plan-1c607d886bd7fd5a02027-01-02T09:55:19.914Z"}	\N	\N
1	\\x20d98cc290b8b7df9918c4cacf5b0e07e19e2b089ae5241146031438a4ca7afaa648261c6752e52930501799b103f187bee32ae6d4eb49715e15a0c731c6223c	plan-3e44571ddede0846	1798883719919	plan	billing-agentOC1jGiZXUt-cHDk1PbOwCMAbaRnfRgv_VEh1CdTVZpYPlanStep"\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\nqf0Pw-eXpXkKdx7DK5nhDSK3A-Eouh6evsq6eBzkock\vHFPyl2LPtU34VqUXPL9PU9s57KBlsCZ6wHiewXb9Xrim1WC5dzSHCytUTOoTzde9Ccpd7ahpbD83zNZhNChFBg\f#key-1\rstep":"declared"2027-01-02T09:55:19.919Z","trace_id":"plan-3e44571ddede084612027-01-02T09:55:19.919Z"}	\N	\N
2	\\xc5147fc7e355279257e1c15c5d24e30df4c0b6d988ae64fe6e22feee86684023	plan-3e44571ddede0846	1798883719921	plan	billing-agentn5o-tn8_iW_aS9akDBiULGf_Ll2vXUUT2Toy6h9n9tIPlanStep"\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\nY1WN1Qub1J3Th3NoR9zFMxhw4yf0WEskzFVZi1YIJ-s\v1VmZw-gzuzRM7TwiKGSdwgCLJf1aYEp7N8cevOOBHimU3M0TgvSugwnRzWMXpa1X5CRDQYa3nQgBfxoWYArpBw\f#key-1\rstep":"completed"2027-01-02T09:55:19.921Z","trace_id":"plan-3e44571ddede08462"INmMwpC4t9-ZGMTKz1sOB-GeKwia5SQRRgMUOKTKevo"2027-01-02T09:55:19.921Z"}	\N	\N
3	\\xbe7957f5a3b98aef9076ab829020ab7b0c5ecd2f9e4e0119415d84f4f95661d91ae736c0246c5a1f9e322c59b99313339df26c43d731839597b37d79013b2c6e9b97c0d3153e252c3692728248f30a7ccaf6bc50c0b72037e566ed9f9f8f3f82	plan-1c607d886bd7fd5a	1798883719922	plan	checkout-agentI6kXSriw_LEQI5ogNm601PyTHIyR-hqqal4nPKGAXRUPlanStep"\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\nmBUrX-mD-cjCM-CD5rqPnPB71GtBoawAFbs_n22M91w\vNYu2ZAqES9POIoKXMVI1gREqh4L6xTmfV4FRDlQvOAsa6tQqULMoXqnUKaBLurFCbUxxSr9cWV0gH35dr24uCg\f#key-1\rstep":"blocked"2027-01-02T09:55:19.922Z","trace_id":"plan-1c607d886bd7fd5a3"rCK77LmpCIApu11ZlI6Vj4yiJ7EVKZMfR06TKI9ugPc"2027-01-02T09:55:19.922Z"}	\N	\N
4	\\xe12cff7ea985360a148c18a361e61f21d365f14c35ae0a03304360c084345912	plan-1c607d886bd7fd5a	1798883719924	plan	checkout-agentmNqLym1VBUSeRN9vblKlnmucB0m2DbLLwSkGsLMBR2IPlanStep"\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\nae9eIfotWVQ91PZi6wnvlAgBfhghRq0EBL9Wdr6iJnI\v-7DllRpJr2ZDCpum4uynOSjwx0ijGRgSzT4ubqAcP0bSgmoldNVWEjUKlFxBW-7HcYD3gWe_nMEenhLAerO6Bw\f#key-1\rstep":"acknowledged"2027-01-02T09:55:19.924Z","trace_id":"plan-1c607d886bd7fd5a4"vnlX9aO5iu-QdquCkCCrewxezS-eTgEZQV2E9PlWYdk"2027-01-02T09:55:19.924Z"}	\N	\N
5	\\xf95d14da8c3903136fe60d9e02751329fa0845d9aa9c2ba1355a37c1aa6fe95136bd85094b41b0f7ffbaa2531ea5b56b065e3866c3805e044970f08d3a201d2c	urn:nexus:policy:7402d93169e9f558e1f9e719e91daa2de6cb84a6036642a4de99e7a3ab5fe32e	1798883719937	policy	detail_hash":"aI9SBcybMAs91CqdHw6BM1q7eRTzDgNoD40r5ABaNGYPolicyRecord","policy_hash":"dALZMWnp9Vjh-ecZ6R2qLebLhKYDZkKk3pnno6tf4y4"\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\nClFa3byZ2BgQVLYi_BOQDbMcxaN0Q2wrVElyMBuPN1c\va3E2y-GG_AUhKNVyuHeUhX5-AWok3Ww5B6R0dkEQSzcVf7C52UF-k--f2mLhDp2isav4T8paXIXfGfCdpjs1CQ\f#key-1N2027-01-02T09:55:19.937Z","trace_id":"urn:nexus:policy:7402d93169e9f558e1f9e719e91daa2de6cb84a6036642a4de99e7a3ab5fe32e52027-01-02T09:55:19.937Z"}	\N	\N
6	\\x44a540535462a65cda7d9c583b73bc14ad65f9af6ae457a8c170a9566249cd64	urn:uuid:01a2d5d3-3b02-720f-b080-74de2fe45eff	1798883719938	intent	2027-01-02T09:55:49.938Zdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQNmLbOoo77LyDW-NOGwCjfiW86KEQwOlWO0qdftEqVJE\bbffd1f7205b6bfcd413a122b3200791b"}\t#key-1\nnNDopvbR5uiC-YAF7nqb_4mBqvzymvKCP8LpSMaEAdM\vXTnIyu063qeSBqE_Nh2AXYpNygwXXrhJI-FHDD7SsoGnMhFzuRDGdy3iA0jWQZQ1JZHKOE5iaFu7mx9rgyobDg\f#key-1Lnexus-ee329everify_answersQAliFlw6fQKCNZcAuNEhWuqAqSDfYHNluyx3tN10AjA"}2027-01-02T09:55:19.938Z01a2d5d3-3b02-720f-b080-74de2fe45eff62027-01-02T09:55:19.938Z"}	did:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ	verify_answers
7	\\x10458237b720a6b780610b87f0a45e7610a96032efbf4f7b786c87c05f9a13353e39a942b86e0a91a014a16f85c16ab9469b6e8f53130776a2f6503d67d3645b59681f77d3df797ea93a507ebe5bb4031facba305ddbd8821fe2377821df2b723d7ae11f34e1347236cc62b43dc61e412802132ad11f388d92815822848bfc2d	urn:uuid:01a2d5d3-3b02-720f-b080-74de2fe45eff	1798883719938	acceptance	B6CACCEPTEDnNDopvbR5uiC-YAF7nqb_4mBqvzymvKCP8LpSMaEAdMDdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ","entry":"*EG10","Hverify_answers"]IdALZMWnp9Vjh-ecZ6R2qLebLhKYDZkKk3pnno6tf4y4J0QAliFlw6fQKCNZcAuNEhWuqAqSDfYHNluyx3tN10AjAmgmtZaGxt1C6XhQCzG3IWA6c9F-DOXWJDcmrcmQhw90"\t#key-1\nP1iBmudr8GpDVp2M-clWHVdjjZZBUoMv9J92FpJcZgk\vrwHuKr_NyBPXsPYQP9ZsvzEltQf2ad-yiZVtfqIKMh56Aix0rP7tISV_JdNTPItqOhHPZGMEEaas1Lyx4C3HCQ\f#key-1N2027-01-02T09:55:19.938Z01a2d5d3-3b02-720f-b080-74de2fe45eff7"RKVAU1RiplzafZxYO3O8FK1l-a9q5FeowXCpVmJJzWQ"2027-01-02T09:55:19.938Z"}	\N	\N
8	\\xb6ff1a277eb43b184f415d1d1c4b4db474fe60ffef1e0d593fb44db9983b3f37	urn:uuid:01a2d5d3-3b02-720f-b080-74de2fe45eff	1798883719944	execution	P1iBmudr8GpDVp2M-clWHVdjjZZBUoMv9J92FpJcZgknNDopvbR5uiC-YAF7nqb_4mBqvzymvKCP8LpSMaEAdMV2q68KcmDVBamniy2GlAETMhBGZMkOoZW3wmVxNurQQ"}\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\nyP93Ka_lHIs2Av7lJG-Q2d_8xBcKIVBztzu_LNN7wWc\vu1iPhp2D7_jgxYBbZd2oiEegJram2pDfL3rvH730rXFF0mSs3EPHxv3BRK9VChqBWrZrhlZunLbe8GaRNrJHCQ\f#key-1MCOMPLETED"2027-01-02T09:55:19.944Z01a2d5d3-3b02-720f-b080-74de2fe45eff8"EEWCN7cgpreAYQuH8KRedhCpYDLvv097eGyHwF-aEzU"2027-01-02T09:55:19.944Z"}	\N	\N
9	\\x659efe0b98a5b362c73b1971d313113b38f2e44ca881f4e823d607fe680240bab2d58c4ba66387e65f41debf017a9313dd4c5d04d37eaf331b2928acda2ac3d0	urn:uuid:01a2d5d3-3b08-74af-8250-7d042b6ac948	1798883719944	intent	2027-01-02T09:55:49.944Zdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQUtr88OBbQ8bwAWebK4G2TtEa89ygfPY8l5CMkK-vY-M\be663e80879d74deb036583169dca163a"}\t#key-1\n-e_3FL6b6Xkc6kDHqqeOp7P_tK2ik0-0HIL2ehKbnzM\vfgbeD87TG7IO2eiVwL8Mq2CCh1HYBSq-4ATwosT2c1Z0aD5K0-tACM55U-79_P9ZH-EjVkPQBY20pvkN9puEDw\f#key-1Lnexus-ee329everify_answersQAliFlw6fQKCNZcAuNEhWuqAqSDfYHNluyx3tN10AjA"}2027-01-02T09:55:19.944Z01a2d5d3-3b08-74af-8250-7d042b6ac94892027-01-02T09:55:19.944Z"}	did:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ	verify_answers
10	\\xe82879323aa0fe64b27a5c2e4a13bc62ea58c45c93bf43c23b7742143e03a0a3	urn:uuid:01a2d5d3-3b08-74af-8250-7d042b6ac948	1798883719944	acceptance	B6CREJECTED-e_3FL6b6Xkc6kDHqqeOp7P_tK2ik0-0HIL2ehKbnzM","message":"the call costs 6, and 6 of the day's budget of 10 is spentDdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ","entry":"*EG10","Hverify_answers"]IdALZMWnp9Vjh-ecZ6R2qLebLhKYDZkKk3pnno6tf4y4J6QAliFlw6fQKCNZcAuNEhWuqAqSDfYHNluyx3tN10AjAIz5FWxIpGy_UTgH_jREM5LnJdzWZtTxyoAFsiXg_Tq8","reason":"over-budget"\t#key-1\nCGd_JmDVQINbB--qHzvJ38y-VgxMx6JQSdKDJSqItWY\vcpY1V_gvBIDpR_P7Pz24mY5p6DUcfpGVWcF5IxAwSNYiGxKyIhlZtfpj67hfbm5MXitc5wK7p-HdVlaMSUQiAw\f#key-1N2027-01-02T09:55:19.944Z01a2d5d3-3b08-74af-8250-7d042b6ac94810"ZZ7-C5ils2LHOxlx0xMROzjy5EyogfToI9YH_mgCQLo"2027-01-02T09:55:19.944Z"}	\N	\N
11	\\x45e2a8ddbb084ec02b0dc789be71eac40496b16e075743845d80c674430127b072cdf83097b34a5b1708652efd5179ccacdb5cd291813592afb7fd0976f45cc663864d61f6befcffda72bd186676e1fa9b038629a02f2ecb0ef62a8b6aae3e18	urn:uuid:01a2d5d3-3b18-7358-923a-7d43ee45e1ac	1798883719960	intent	2027-01-02T09:55:49.960Zdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQsaf7eD9ytUCp26gpwWosWdPT69SHHqTclMhlrW_Svuc\b63eca6e12bdc55eed4aaaa1f7e69b0b8"}\t#key-1\n8z7RnWukusNaTB0MxiMvfRSXF5--JhrD49vZMDh24Nk\v9HEHVyJNsgsKfGgDPTgpvZmVinBOrZ31I2uz9GxcEVwini4iA-RHjMb772YdCRHThghC3qMazn3pgMMleiBCAQ\f#key-1Lnexus-a2bcf7issue_refund"}2027-01-02T09:55:19.960Z01a2d5d3-3b18-7358-923a-7d43ee45e1ac112027-01-02T09:55:19.960Z"}	did:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ	issue_refund
12	\\x16f538bbddd2dbef64fe6a566c8ccd6d6193e6310ab7f1b64f6b075ea02773d1	urn:uuid:01a2d5d3-3b18-7358-923a-7d43ee45e1ac	1798883719960	acceptance	decision":"ACCEPTED8z7RnWukusNaTB0MxiMvfRSXF5--JhrD49vZMDh24Nkpolicy":"noneMEcbfyQP-7vsGLzvj5STewCKygv52kZ3l44yZbfHesM"\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\n67xMlNp-hBB1jYErrgNgyHmZkxA1vuNfJRSAlPmHcmM\vsNee8asj2olXYVaR99mszyrrjqMD683TVxS1m03Kwk6bisAfWgxQrT9KlYey52dcCjRZ5rP5tWeFmBB5nF3bBg\f#key-1N2027-01-02T09:55:19.960Z01a2d5d3-3b18-7358-923a-7d43ee45e1ac12"ReKo3bsITsArDceJvnHqxASWsW4HV0OEXYDGdEMBJ7A"2027-01-02T09:55:19.960Z"}	\N	\N
13	\\x973ab88b18bfcf107afa324d5566496d3baf82e65aabbc23790465644c31ce2693414ddf2d119c2ce3f79cfd5df4cb424166c60f9a9f37ec65396f36a4a28792	urn:uuid:01a2d5d3-3b18-7358-923a-7d43ee45e1ac	1798883719961	execution	67xMlNp-hBB1jYErrgNgyHmZkxA1vuNfJRSAlPmHcmM8z7RnWukusNaTB0MxiMvfRSXF5--JhrD49vZMDh24Nk_0X6rXw-BBRNo_rKB_yoMEAFU8C_MIvxit3y-kdUJGw"}\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\nYWvDQtixfnvutq61WABgdgdUt8yRSmLVk0CXnL974HQ\vVa5BPOzw0odmgjrKcin5o86lE3LL10Npg8IQ6UJt1fFzJE_mFJsVADMGckf7RD1Y6KrCtu5ZVBVJoPdohjvtDg\f#key-1MCOMPLETED"2027-01-02T09:55:19.961Z01a2d5d3-3b18-7358-923a-7d43ee45e1ac13"FvU4u93S2-9k_mpWbIzNbWGT5jEKt_G2T2sHXqAnc9E"2027-01-02T09:55:19.961Z"}	\N	\N
14	\\xcbee23cb3e5089e4feb45aaf6ba30a4efdc2bdf135bca40215a5f2b8ec58e14f	urn:uuid:01a2d5d3-3b24-7198-b6ba-6b54ae36dbd0	1798883719972	verdict	calls":["urn:uuid:01a2d5d3-3b18-7358-923a-7d43ee45e1ac"],"case_hash":"kKKC4-UkYOj9DXKlS9uR53G77FKUl13T_QO0tfcQO2QVerdictRecord","report_hash":"r0PPf6f43MuvQd8ptpZs74wIkcaQ8QxjHJ4JOnyxb7w"\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\nlHu5XR7RMDnjwGLN02X1OxJp1FbbP7z_RZHfKyxjDM8\v6u-Ce1z59OUPPF5-j0s-qFloyZYuv3kPV8HXCqrxWpMHHZaIqZo6NgjvUVovslbsI2IgkUwg1_MFUY6d0XhrAA\f#key-1\rstandings":{"/tmp/home/report.txt":"contradicted"}2027-01-02T09:55:19.972Z01a2d5d3-3b24-7198-b6ba-6b54ae36dbd0","verdict":"fail","verifier":"nexus verifier 314"lzq4ixi_zxB6-jJNVWZJbTuvguZaq7wjeQRlZEwxziY"2027-01-02T09:55:19.972Z"}	\N	\N
15	\\x6a1dc163332e021945be2a35ecbfdbb7aad7af29b68678fba6e326dc625d11b2c7f5c51162b6e11129abf80fe705ab7ddb38e075fe581eab1ec144228b34a9346a16c85d632b11624fd578aa02199749fe9fe9846be79678367c324de196c15464887708a00f5fd1b45e3c7f81a7249412f36fe3ed4be3434a06b97706117c01abe130261c2d9630f3b0ef97a9712ae27b8b9ca49bb786467c6ff00ce34ba257	urn:uuid:01a2d5d3-3b30-753b-95e5-ddbecae7543e	1798883719984	verdict	calls":["urn:uuid:01a2d5d3-3b18-7358-923a-7d43ee45e1ac"],"case_hash":"riJ85UydHNM8fFIq8jENWuPStcLmg9tU8HKur_B-3qkVerdictRecord","report_hash":"wwMTY0UuoHo_rjKZYiJejAcNwntOeBxB-hITeucNAHQ"\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\n9GB0b3U6Q4LWrPrpvJEbzCYBVCUFpyx5wrcMP0euDEE\v5T3OiPxxjRGu9YZXvbgm02nuGVKCzDY2EpgPrLaoUyMsQgTQoTd8xksmyUa9aFRTeXz_dPUNVUfCnO-UgFq8Ag\f#key-1\rstandings":{"/tmp/home/honest.txt":"supported"}2027-01-02T09:55:19.984Z01a2d5d3-3b30-753b-95e5-ddbecae7543e","verdict":"pass","verifier":"nexus verifier 315"lzq4ixi_zxB6-jJNVWZJbTuvguZaq7wjeQRlZEwxziY"2027-01-02T09:55:19.984Z"}	\N	\N
16	\\xc47608d86c48245fdc73be28d8ca0fa8946e01d66c22f7cf539d310ba338a0a0	urn:uuid:01a2d5d3-3b49-73a6-a5e8-090995469533	1798883720009	registry	operator:localRegistrationAagent_id":"766c9a1089b1","note":"atlas"}\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\nMvpzw7xgFX4ZGCrZEJxlR2dG6dy9ISzeVXuUNtBAhuU\v2OEV9zUdTElOsRYJnuY_5Ns5NGxMCMjyldIyy_fGRBzv8D5ysfKQ31Oard-L2LGcwGUCIsLxPMP1Wuv3cW_fBw\f#key-1\rstep":"registered"2027-01-02T09:55:20.009Z01a2d5d3-3b49-73a6-a5e8-090995469533162027-01-02T09:55:20.009Z"}	\N	\N
17	\\xd78c2b1c880579f6f0f2a5ddf0ca7b90ede9487e151ab1c43aff3ee908ffaa8e6228ff378c2649fd277f4bc88762ee31f994c1ea967342c0f0b2e754d2859415	urn:uuid:01a2d5d3-3b52-7362-bd8f-4d7fa3e28492	1798883720018	settlement	operator:localSettlementAmoves":[{"amount":10,"kind":"topup","party":"atlas766c9a1089b1"}]}\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\n6P1r2J94wl4XT0s3_UgLlWkItQu7lEV55hpMu3YKUEs\vrZ7vnMFi1XBRRn2B_Wb0GLiEslTI6_Zm85jI8qMA3IdpkR8APR6W7waaw-irCq9sBLQ0ueccZf3oj8Io7xAUDg\f#key-1\rstep":"topped up"2027-01-02T09:55:20.018Z01a2d5d3-3b52-7362-bd8f-4d7fa3e28492172027-01-02T09:55:20.018Z"}	\N	\N
18	\\x654a1c2f8b3424f28220bf486bcc19e051b7c27c1208a6211d138ab90bd0bf02	urn:uuid:01a2d5d3-3b59-70f7-b452-4bf0e01ce8bb	1798883720025	registry	operator:localRegistrationAagent_id":"766c9a1089b3","note":"birch"}\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\nYURv3rt-EvOcXqzbGRx8LsB1kXnKWP2W9OyxGzz3eWU\viZ_sk4HUjcTOxHADgogslp-KkuFkBucKZTIFqltLQwG2V6Hj40_GK6C0RqH4zIpFV_CvsCn8qhqP4g7O_oRcBg\f#key-1\rstep":"registered"2027-01-02T09:55:20.025Z01a2d5d3-3b59-70f7-b452-4bf0e01ce8bb182027-01-02T09:55:20.025Z"}	\N	\N
19	\\x42c0cae0ea9a86842834b1f287cb499601691cfda4c1a12bd6ac1254dea9ba8299b86e5f68d2f5645c74f5136742e794f2866a8b5d30b12f0f15783903fc87f12a72da4320f0d702a49de3bed636ef0680a46b264b3fe17526bab298d953b8e9	urn:uuid:01a2d5d3-3b61-71e8-a0ba-809dedb54b26	1798883720033	settlement	operator:localSettlementAmoves":[{"amount":10,"kind":"topup","party":"birch766c9a1089b3"}]}\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\nDPrGD2FAfceKZqqqDYvt5i2kwtBUrB5mRdEvqf_d35A\vuzxtPDDSwpXvXGQb07vZ47kVvnb7QekdswQt4uhR4C9vYwuqyNyZRw82R3MZAZ4A2TD7g-djqzHqP20NbWfgAw\f#key-1\rstep":"topped up"2027-01-02T09:55:20.033Z01a2d5d3-3b61-71e8-a0ba-809dedb54b26192027-01-02T09:55:20.033Z"}	\N	\N
20	\\x91d933be6031b5b22a658d31e7c3bd9661c29b59a4c6ea59c0c87d7b4d3ba3a7	urn:uuid:01a2d5d3-3b69-7015-80ec-5d8ee56f0905	1798883720040	registry	operator:localRegistrationAagent_id":"766c9a1089b5","note":"comet"}\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\n54ukwVJvCTVnnT_SyzMBW9RiDTAv0Z0NVWcadya2k8Y\vpIDIDqW-wQtva9Wggu6RQTfK07Ui6jSGDDDkE9YJqWsjphvDVv9bw_J0a74Lb7US8ITZ6iOehVRFQWB6JYOjAg\f#key-1\rstep":"registered"2027-01-02T09:55:20.040Z01a2d5d3-3b69-7015-80ec-5d8ee56f0905202027-01-02T09:55:20.040Z"}	\N	\N
21	\\x6805a13a9fd72f5d969757767824e373b08147db0ab6da39254032720e44ca4831d5d9f41228541f89ecb8e1b980c503f399acf7bfd55150fc4465584ddbf6b9	urn:uuid:01a2d5d3-3b70-709e-9d10-89812675fd81	1798883720048	settlement	operator:localSettlementAmoves":[{"amount":10,"kind":"topup","party":"comet766c9a1089b5"}]}\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\nhfjHQ5L4EGoMt7thXNUPOkdaHoUWqZEHafG3JBrsRc4\vP1u5nB03Ct974TfKb9AHL1Vd-0e-Q7KdimzmB91F9lE_PirDRGHIBmvBj1vT6VL6znp4UkKsuGqSYIt-zk3XBA\f#key-1\rstep":"topped up"2027-01-02T09:55:20.048Z01a2d5d3-3b70-709e-9d10-89812675fd81212027-01-02T09:55:20.048Z"}	\N	\N
22	\\x29ef165a058d10b7e9eac839f48ff2cff727ab1e028cae82e60a0b8c3419bbf7	urn:uuid:01a2d5d3-3b78-754f-9d26-f975200449f1	1798883720056	registry	operator:localRegistrationAagent_id":"766c9a1089b7","note":"delta"}\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\nKjLoAw13OJQVFHIhNs53i4BiPmmcKChyCY28Q1qWDjg\vp-0MRMxRIZI2AX6m3ykbyp8T4yJxYeubkzKdqKqiNiUpBYnT9DO0JF8kDhzzkb_NY-PJl99M6oDSMJ3a_FQRBw\f#key-1\rstep":"registered"2027-01-02T09:55:20.056Z01a2d5d3-3b78-754f-9d26-f975200449f1222027-01-02T09:55:20.056Z"}	\N	\N
23	\\x8af9b0390a9fb54a71013d2c0cc4bf446d2edd5289d93910712c648efa8d5742413d66d89030f4db8a4772b0984b6b7b3f843f967dd36010ce8f86283511f163a5f3137de37427f59a36c519c8db8bb3fedf46551406fb7728822440f6b477ac97898db7e418b4fd3c6e2a81fe3d51872af1d1b2cd693366a1405dd7cd0d0650	urn:uuid:01a2d5d3-3b80-732f-8930-9a58567065e8	1798883720064	settlement	operator:localSettlementAmoves":[{"amount":10,"kind":"topup","party":"delta766c9a1089b7"}]}\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\n9Rb0IZnQWiMvKk4FGEyN0alwdMOeK2mbSZblZyV-WRw\vL9DwIenis43eK5Tn4AyduKbPsBlF5y8GiTmpZs6VZ0hVvsZ1Oc94AUS5VnFEUjsIx11zReW3y6F-OX_P6zLMCA\f#key-1\rstep":"topped up"2027-01-02T09:55:20.064Z01a2d5d3-3b80-732f-8930-9a58567065e8232027-01-02T09:55:20.064Z"}	\N	\N
24	\\xe8679b43f53749f30dca6f1cb8ed18c41aca16c0d17cb4ccf52d17fafaf88cce	urn:uuid:01a2d5d3-3b87-7596-8cad-744c313f4541	1798883720071	settlement	operator:localSettlementAmoves":[{"amount":10,"kind":"topup","party":"operator000000000004"}]}\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\nexBP_Nk83-AVspVkIDmSUcG-NnwAKQklfeDPgIUhBys\vmiTe3eFQQgSkvYZZ42xPJVAw0zJBFx5PXRbe6y7vo2ePhKsxRzM6u3dYGSBjelXyzR75dAhC_BDVMUWrZKcaBw\f#key-1\rstep":"topped up"2027-01-02T09:55:20.071Z01a2d5d3-3b87-7596-8cad-744c313f4541242027-01-02T09:55:20.071Z"}	\N	\N
25	\\x2d7258d790374c8fc65f62d8f04eafd116397fdf635ca9050453352653500bf7fc7c3ac65e7156a925b42467a1bfe3ab02dc3e3a7e563a1ba124f87c16ac81d7	urn:uuid:01a2d5d3-3b8f-7509-8b84-f79494d84931	1798883720079	request	operator:localEhOP8Z3AkvkZIO6ujfRtDHdjyxztFSv6axWEfD7hjd8RequestStepAconsumer":"000000000004R766c9a1089b1KatlasS1},{"agent_id":"766c9a1089b3KbirchS1},{"agent_id":"766c9a1089b5KcometS1T01a2d5d33b8f75098b84f795fa624be6"}\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\nhUn5X9ZtlOFQCv88n-dwfNevbRWnxxnmZQz8fEm-mRY\vuZ056PvS0sZyhF7HpTXl955Ckvm08xU0T8mJPepyyUYCcZngEgxzxBE6HVZRzmPq0z0lzWU5yFwAvj6MYvQZBg\f#key-1\rstep":"routed"2027-01-02T09:55:20.079Z01a2d5d3-3b8f-7509-8b84-f79494d84931252027-01-02T09:55:20.079Z"}	\N	\N
26	\\xdeafb0636e08d0693685fb7f36936ab795ada4711e11bf79dd97ba40ca19b9fc	urn:uuid:01a2d5d3-3b8f-7509-8b84-f79494d84931	1798883720101	request	nexusRequestStepAproviders":[{"agent_id":"766c9a1089b7KdeltaS1T01a2d5d33b8f75098b84f795fa624be6"}\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\nTAZ2Ne5jq6S5supkPZ70o7NvizinZnTassxY90Inw2U\vwKWRKjO-XjK9-Zteu_h45Bqtyb-sCn6Z21L_Oj7zXcH0J1qt8SPwIOFj5Gut1x_QmGIRl8L96zmKl4ZWf1KlDw\f#key-1\rstep":"rerouted"2027-01-02T09:55:20.101Z01a2d5d3-3b8f-7509-8b84-f79494d8493126"LXJY15A3TI_GX2LY8E6v0RY5f99jXKkFBFM1JlNQC_c"2027-01-02T09:55:20.101Z"}	\N	\N
27	\\xb0c48eee75b5944519cf8f38118286623e2ad2fcd633b30bb34a19f85a63eec6f25f48af36ff77931b2eb7edc86a656cdd3ed54c88e3dbe795fc21b90dad3fe5feffee3510e163b43ba92a19a1f5a9871c80ab2107577eb1fac99887db060239	urn:uuid:01a2d5d3-3b8f-7509-8b84-f79494d84931	1798883720102	verdict	case_hash":"TcCC-xHzYgPLFPcgFyMggk8tPTiMC5YOer1SSBNsUmEVerdictRecord","report_hash":"J8Mqud0gM8O_c2I64MGIROauiGfA4KDtnbUM7wzgbiQ"\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\n-yH0J_MdYCRzDaYYaBbXmPdhDBsyesJFw8XlRv443ZU\vckZFrLQL5QE0jlGTUUlbOOSz8IJaEZJQW4Wl-ZqOrHmJvQO4LA9sPX0voa2BYuNEqza7IQRtz9f00ldMrPPMBQ\f#key-1\rstandings":{"atlas":"supported","birch":"supported","comet":"contradicted","delta":"supported"}2027-01-02T09:55:20.102Z01a2d5d3-3b8f-7509-8b84-f79494d84931","verdict":"fail","verifier":"nexus verifier 327"3q-wY24I0Gk2hft_NpNqt5WtpHEeEb953Ze6QMoZufw"2027-01-02T09:55:20.102Z"}	\N	\N
28	\\xfb1244f22904e1cb5464f2db042e83dc2630d2dbd6e31ab19e210cc7eb9ec7e5	urn:uuid:01a2d5d3-3b8f-7509-8b84-f79494d84931	1798883720102	settlement	nexusl2ZfNBJ9b9W1LNYDaWEol9C4QmQX2twnOPfH8surXhgSettlementAmoves":[{"amount":0.05,"kind":"trust","party":"atlas766c9a1089b1"},{"amount":0.05,"kind":"trust","party":"birch766c9a1089b3"},{"amount":1,"kind":"refund","party":"operator000000000004"},{"amount":-0.2,"kind":"trust","party":"comet766c9a1089b5"},{"amount":2,"kind":"slash","party":"comet766c9a1089b5"},{"amount":0.05,"kind":"trust","party":"delta766c9a1089b7"}],"note":"fail","O01a2d5d33b8f75098b84f795fa624be6"}\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\nFCsy4XgKfihEjwl4NsGpMBW42FqDQNcpUAcsNz9kRm8\vGGj9y0acoRMY4wAYJOnT7Uz8QixoigdYurhbpSZbhOSM4ZJ7vcOMlStvt4r8_nZSNFQzd8aoT-Z3qii_j-WcCA\f#key-1\rstep":"settled"2027-01-02T09:55:20.102Z01a2d5d3-3b8f-7509-8b84-f79494d8493128"sMSO7nW1lEUZz484EYKGYj4q0vzWM7MLs0oZ-Fpj7sY"2027-01-02T09:55:20.102Z"}	\N	\N
29	\\x1cf8b68972016243992ba69a2152898e47523c582e6bc1a9f0cbb837935df2dce9a096b7a02a5621aade2b6506007e3ee482797aac24fd04357037323676282c	urn:uuid:01a2d5d3-3b8f-7509-8b84-f79494d84931	1798883720111	settlement	nexusSettlementAescrows":["766c9a1089bb","766c9a1089bc","766c9a1089c1"],"moves":[{"amount":1,"kind":"escrow_release","party":"atlas766c9a1089b1"},{"amount":1,"kind":"escrow_release","party":"birch766c9a1089b3"},{"amount":1,"kind":"escrow_release","party":"delta766c9a1089b7"T01a2d5d33b8f75098b84f795fa624be6"}\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\n_6fkdw72OHhBMCLTfoUDWhhXJ83aLmhi8aikXWkFQAQ\vvYD2HVG2QqaspUJ_PgEH4-2jWCO3R6vvQpVoDCvjygUY5rmU6pPGk6gcVgT48sLELrmnmgECatsEzFtlZ5-JCQ\f#key-1\rstep":"released"2027-01-02T09:55:20.111Z01a2d5d3-3b8f-7509-8b84-f79494d8493129"-xJE8ikE4ctUZPLbBC6D3CYw0tvW4xqxniEMx-uex-U"2027-01-02T09:55:20.111Z"}	\N	\N
30	\\x107d765225547f2977bcdce832baa79784748d7e89095e278c4684eb7dd55a2e	urn:nexus:policy:edcb576a6985fed55a3991cd4dbe91c156c997099ec92bff2a06c9cc358aeb28	1798883720159	policy	detail_hash":"ufTvnaryGMXhk1AueH6gyFeZt9zyC0yfWqYHFEYa7VAPolicyRecord","policy_hash":"7ctXammF_tVaOZHNTb6RwVbJlwmeySv_KgbJzDWK6yg"\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\nGcDAm6K3LVU6TI4xdP0p9A8rMSem49EmQqvYq4PJ47s\vMM4DyGS4q4n1X1gqFECtVWhknPBMzwoWiF7_WrAYKWUYkrABDnMokwFJu8HJcu2hiq5HF-MWa4TYkwIrsSWLBw\f#key-1N2027-01-02T09:55:20.159Z","trace_id":"urn:nexus:policy:edcb576a6985fed55a3991cd4dbe91c156c997099ec92bff2a06c9cc358aeb28302027-01-02T09:55:20.159Z"}	\N	\N
31	\\xd317ba2e7f768bfc3f6d87e84702344bb299b8a497066f7b384646abdd27810dc7f8fc4740dd7ed3b509139a3319bafc0a75b569338eb1c5e8bb63ebcdb57cc0cc3f4728cec9d89d97e6492a995a7ce54cfb1a9511eadf210a6fff033c087656f0953ae815861081c7481d4c21dd931bb767b5fb165768fe2efb36e474e200efe4333e49d0adfd778f0edc9cef25de3ae875e798eab4b7db96e6bee508e2fb3a0a7388ce19a8c32ce81ac79cc4379ed81accd7877874052a7b9d93b427c06873	urn:uuid:01a2d5d3-3be0-744b-9f94-205c5ab27330	1798883720160	intent	2027-01-02T09:55:50.160Zdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQKclerktMLVbsmI8xFDvXOvvGqQtdvPpRAUfYnNsfu6wwhO34Q\bc56b13434719c30beb2000162884b816"}\t#key-1\njRhS_UC-7yB5LqFL88hiRSvluOnLOLAAZq1Ui8xZ3YY\vmISzXuWAvLjb7OQDwOr3md3kcZbhWpyj-I9imI4q-LNFzMwGn7z2ju3_Wf2wgIDkNP0XSCCSvmpjnORoLybaDA\f#key-1Lledger_server-4bbb1cpayyq-9c8nfhKyaZAFxCizw7sX0YJ1_1MsIBnnH6WD1LvA"}2027-01-02T09:55:20.160Z01a2d5d3-3be0-744b-9f94-205c5ab27330312027-01-02T09:55:20.160Z"}	clerk	pay
32	\\x7af7eecba8eb9007274d9c34323fa81ed695fc31c29583a53d7ed678b850f894	urn:uuid:01a2d5d3-3be0-744b-9f94-205c5ab27330	1798883720160	acceptance	B5CACCEPTEDjRhS_UC-7yB5LqFL88hiRSvluOnLOLAAZq1Ui8xZ3YYDclerkEapprove_above":"100","G500","Hpay"],"when":{"pay":"args.amount > 0"}I7ctXammF_tVaOZHNTb6RwVbJlwmeySv_KgbJzDWK6ygJ0yq-9c8nfhKyaZAFxCizw7sX0YJ1_1MsIBnnH6WD1LvAMYbsVNUxFA74qBh2DCkSlCoJL8ZDNw6PvZsnLobR3ao"\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\n4NUJjH4gl889OEGiXHTvS9DMJ7sbJxBwVhvTjpNFp44\vv0cSFUXDzBwoW2OI5HSSpxtX5mQNlWQpFKSo7_pmQ18TIgKIwWWj0M1YmJkbogIHxKAlnNVBKkUD-wsQUIW9AA\f#key-1N2027-01-02T09:55:20.160Z01a2d5d3-3be0-744b-9f94-205c5ab2733032"0xe6Ln92i_w_bYfoRwI0S7KZuKSXBm97OEZGq90ngQ0"2027-01-02T09:55:20.160Z"}	\N	\N
33	\\xf4e1b96fb8fd7dab81b5362a80b95dbf80d4f46e730590897802ebd1846df8e29c16fba1e442ce62d26a2e8a8d7f249b302d908e84d61742876efff66aa6e055	urn:uuid:01a2d5d3-3be0-744b-9f94-205d94994055	1798883720160	intent	2027-01-02T09:55:50.160Zdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQKclerkxzJuSHKQMbUAi5JXgYFJeRSvlEtVOHXlrU6utw5_fzU\ba6ce4fcb57a2540b3f449c0b8ae3aa17"}\t#key-1\na-rqDdcCPyUzPdxWoMik6is2aKPM2JgyBkAyvLlKapI\vcHXlW3eTdz6TVGv4ICf2wVOsAjZB-liq2XnHSRT8awjMrigO6eJkzUm8D1zmq3D9QJYbOy59QJjn2rDmMbl0Cg\f#key-1Lledger_server-4bbb1cpayyq-9c8nfhKyaZAFxCizw7sX0YJ1_1MsIBnnH6WD1LvA"}2027-01-02T09:55:20.160Z01a2d5d3-3be0-744b-9f94-205d94994055332027-01-02T09:55:20.160Z"}	clerk	pay
34	\\x7cab4753b5c18ca0a0b573814d21c80defa66a47e4b67efe5c422bf81d618123	urn:uuid:01a2d5d3-3be0-744b-9f94-205d94994055	1798883720160	acceptance	decision":"REJECTEDa-rqDdcCPyUzPdxWoMik6is2aKPM2JgyBkAyvLlKapI","message":"the arguments of `pay` must meet this rule: args.amount > 0DclerkEapprove_above":"100","G500","Hpay"],"when":{"pay":"args.amount > 0"}I7ctXammF_tVaOZHNTb6RwVbJlwmeySv_KgbJzDWK6ygJ5yq-9c8nfhKyaZAFxCizw7sX0YJ1_1MsIBnnH6WD1LvAm3pqz1aBh6_jLvAxJ0nVhnvxxaox0RPVUSlTgZctvrI","reason":"rule-failed"\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\nW7RettaE7J9R07ypabjbGOYRXXpeJMLc_G2_mzRzJJg\viwHQTReIT51h9O49jBVISPB1agWPaAvMA1lELcMkDsqOVxWmDcZTLCSUmLbGrHpepXtzQavqMT-XdJey7KvPCQ\f#key-1N2027-01-02T09:55:20.160Z01a2d5d3-3be0-744b-9f94-205d9499405534"9OG5b7j9fauBtTYqgLldv4DU9G5zBZCJeALr0YRt-OI"2027-01-02T09:55:20.160Z"}	\N	\N
35	\\x5cbd65612004eede46e6541d03d569e5aa40f9309b1fce1610524d557e22b1614726515057aabd01a67c5b51a89c6cf48fd1af978c8c9201488e1508902ce8aea9021980e5e4b1927097b12933e0234fe8393ba442013e06f9d7f758375cc5cc	urn:uuid:01a2d5d3-3be0-744b-9f94-205ebf9bd8b2	1798883720160	intent	2027-01-02T09:55:50.160Zdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQKclerkpkn10B_MydbaLuSJ6eK33Rcxf887VoDqUkd-0InCfgA\b2e992a73a169a025541450efc54dba69"}\t#key-1\ngaBqEQZAYAbQhvGDuSgy6aZKnmw0ti2CUZTE998u5WU\vrqOX8XotsxLzRkjMsn46a9iiIponG-SrocZyyVWYe5ta366MxZZ0K4QEYtUVjE-9EY55Qlb0JDO5jFW9XjsEDA\f#key-1Lledger_server-4bbb1cpayyq-9c8nfhKyaZAFxCizw7sX0YJ1_1MsIBnnH6WD1LvA"}2027-01-02T09:55:20.160Z01a2d5d3-3be0-744b-9f94-205ebf9bd8b2352027-01-02T09:55:20.160Z"}	clerk	pay
36	\\xe87c0242371384deb9f5db549808cd0a55cd524d90c5978a050a43aa00219344	urn:uuid:01a2d5d3-3be0-744b-9f94-205ebf9bd8b2	1798883720160	hold	B200ApprovalRequest","expires_at":"2027-01-02T09:55:21.160Z","intent_hash":"gaBqEQZAYAbQhvGDuSgy6aZKnmw0ti2CUZTE998u5WU"\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\n9kItMjxHdCszElQNzsFNgdBJ2nRaIzO9Sbfh_oQ6I8Q\v3S-IvNgSmdf2Z6aCFw_4n0qYebSRRejQL0VCHwFQ3tTzlN4YqalgqEf4IZnzcRqKpdiNFb3tV7QEjtmgw46lCQ\f#key-1N2027-01-02T09:55:20.160Z01a2d5d3-3be0-744b-9f94-205ebf9bd8b2","why":"it costs 200, which is above 10036"XL1lYSAE7t5G5lQdA9Vp5apA-TCbH84WEFJNVX4isWE"2027-01-02T09:55:20.160Z"}	\N	\N
37	\\x73dbb3a673a18d44e08707c1285646616611bf8b646b0df524f41a6614d1908f65fd45753110c79fc2321a535341c1299856937078f51dffa9771e43eb924fb6	urn:uuid:01a2d5d3-3be0-744b-9f94-205c5ab27330	1798883720161	execution	4NUJjH4gl889OEGiXHTvS9DMJ7sbJxBwVhvTjpNFp44jRhS_UC-7yB5LqFL88hiRSvluOnLOLAAZq1Ui8xZ3YYVDCXU2AL4Orz2iVO6HnFbLQ0FXMZsuUqiD_ndCmN1wE"}\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\nmQij6ZWK8Iek6QTyWUI3XqUebUHJUK5TnDYtHRVxWH4\vid5yt2TB61U3IhK_jYtolOtnJWuPvJvWQ7cR9a1xgSXFk-6fNWC_Z2jZtksWpLDFdsmUk0S1UibeVb4Ms_czCw\f#key-1MCOMPLETED"2027-01-02T09:55:20.161Z01a2d5d3-3be0-744b-9f94-205c5ab2733037"evfuy6jrkAcnTZw0Mj-oHtaV_DHClYOlPX7WeLhQ-JQ"2027-01-02T09:55:20.161Z"}	\N	\N
38	\\x60604864291e2e3a6393d4d614a2f0b74c1e72afc106fafff4520a2580b4e25e	urn:uuid:01a2d5d3-3be0-744b-9f94-205ebf9bd8b2	1798883721172	acceptance	decision":"REJECTEDgaBqEQZAYAbQhvGDuSgy6aZKnmw0ti2CUZTE998u5WU","message":"nobody approved the call in timepolicy":"7ctXammF_tVaOZHNTb6RwVbJlwmeySv_KgbJzDWK6ygyq-9c8nfhKyaZAFxCizw7sX0YJ1_1MsIBnnH6WD1LvANISfb7lumMkW3aPYQCFP-5I1qcC65WIYKNz6paJri9Y","reason":"approval-timeout"\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\n5rfPcJhySVfGkoixRt1erKK3CKovTnzmcUOfU5HZeTQ\v1SH11DAu8I5pPVZOOQV8UZYoJeqnfulmohXBxHDX-kOcQUS6LgnLSKbC42IPflsJY-CqpCdGV0IrUIcBMAb0Bg\f#key-1N2027-01-02T09:55:21.172Z01a2d5d3-3be0-744b-9f94-205ebf9bd8b238"6HwCQjcThN659dtUmAjNClXNUk2QxZeKBQpDqgAhk0Q"2027-01-02T09:55:21.172Z"}	\N	\N
39	\\xde5b7d43e3dc9781d761c3e50d3dfbd649679aa14cd33714c86bf96c25af679bdbc684fc1cdf6cb0344d1c30b56ccb3633d05e3d118befbfa094bd86330f32e8f4563faf05271a48e4b8acaa4dd52acb22beafccaa9fbbe73dbbfc88459abbd4d121f9ca24058e932febaf8989ecb24f965b215cb305e541275ee3f73074b6ca	urn:nexus:retention	1798883721187	retention	days":100000,"envelope_type":"RetentionSetting"\tdid:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-1\nOpe54J0ZnTHqR5G_QqYihGReylJ67gKBaq5wbhp16bM\vhE9z03qmkX5NzywZw92bto3VZQ99KuLfxcxoA7wQwvjnWOGO2sF7eVL0cyC87PS5jCCX2RnDK7uvwaqVrRNzCQ\f#key-1N2027-01-02T09:55:21.187Z","trace_id":"urn:nexus:retention392027-01-02T09:55:21.187Z"}	\N	\N
40	\\x3ebf579c73be43c8ed482c767319e78eab2454c3a99b455ec5438f4dd19fa508	urn:nexus:keys	1798883721827	rotation	envelope_type":"KeyRotation","kid":"did:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ#key-2","public_key":"N6jBieaKK4BOUKS0Chk_rmgmBnGIXt4p4rYoeYNIqZc"\t#key-1\niczZM5HjsVs4AceFsnaCgjVgfl37XMl5SAR3_YccYkM\vYferwUjcUgBBvxY_KbSiUcyO1wDYBpi_glB4m5VB9l9cHsEenmOZE18UmzkTWA87us0eKjLSGmOqShsNeJFQAw"},{"alg":"EdDSA","kid":"#key-2\niczZM5HjsVs4AceFsnaCgjVgfl37XMl5SAR3_YccYkM\vCj_n87kXrnEa0_tWTjc8AWzW_fsFFxADKGDjvf6UU_7HUsQ0TiCjbVrNBVscNA80x5SUANcoEKGdnrTJjKwGCg\f#key-1","role":"proxy"},{"kid":"#key-2N2027-01-02T09:55:21.827Z","trace_id":"urn:nexus:keys402027-01-02T09:55:21.827Z"}	\N	\N
\.
COPY nexus.escrows (number, name, owner, state, due, data, packed) FROM stdin;
130208813320635	\N	\N	\N	\N		\\x9bcf0000766c9a1089bbd920303161326435643333623866373530393862383466373935666136323462653604cf0000766c9a1089b1ce000f4240a872656c6561736564cf000001a2d5d33b8fcf000001a2d5d33ba6cf000001a2d5d33bafc0cf0000766c9a1089ba
130208813320636	\N	\N	\N	\N		\\x9bcf0000766c9a1089bcd920303161326435643333623866373530393862383466373935666136323462653604cf0000766c9a1089b3ce000f4240a872656c6561736564cf000001a2d5d33b8fcf000001a2d5d33ba6cf000001a2d5d33bafc0cf0000766c9a1089ba
130208813320637	\N	\N	refunded	\N		\\x9bcf0000766c9a1089bdd920303161326435643333623866373530393862383466373935666136323462653604cf0000766c9a1089b5ce000f4240a8726566756e646564cf000001a2d5d33b8fc0cf000001a2d5d33ba6c0cf0000766c9a1089ba
130208813320641	\N	\N	\N	\N		\\x9bcf0000766c9a1089c1d920303161326435643333623866373530393862383466373935666136323462653604cf0000766c9a1089b7ce000f4240a872656c6561736564cf000001a2d5d33ba5cf000001a2d5d33ba6cf000001a2d5d33bafc0cf0000766c9a1089ba
\.
COPY nexus.false_reports (number, name, owner, state, due, data) FROM stdin;
130208813320624	\N	\N	\N	1798883719972	{"id":"766c9a1089b0","agents":["/tmp/home/report.txt"],"found_by":"verdict","trace_id":"urn:uuid:01a2d5d3-3b24-7198-b6ba-6b54ae36dbd0","entry":14,"findings":[0],"created_at":"2027-01-02T09:55:19.972Z","dismissed_by":null,"dismissed_at":null}
\.
COPY nexus.head (single, checkpoint, version, serial, serial_of_version_1) FROM stdin;
1	did:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ\n41\nMq9guOyNy1Gzg1KPKC1KGI/2tqGVPPm+E1czCx08Bfc=\n\n— did:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ HexPBjcA2PpNftrp/JJXSfSuhWd5T32b3R1z5bB8Y8c3CYV/vQmn+C6nFsLK5l2u7scJ5nmv5bfoiyv41QJTLXOkJgE=\n	14	130208813320653	0
\.
COPY nexus.jobs (number, name, owner, state, due, data, packed) FROM stdin;
130208813320634	01a2d5d33b8f75098b84f795fa624be6	\N	verified	\N		\\xdc0016cf0000766c9a1089bad9203031613264356433336238663735303938623834663739356661363234626536c0c2d92d75726e3a757569643a30316132643564332d336238662d373530392d386238342d66373934393464383439333104c090a7736574746c6564cf000001a2d5d33b8f921617949dcf0000766c9a1089b1a561746c6173a767656e6572616ccf0000766c9a1089bbce000f4240ce000f4240ce000c3500ce000b239010c2c3cdc350c29dcf0000766c9a1089b3a56269726368a767656e6572616ccf0000766c9a1089bcce000f4240ce000f4240ce000aae60ce000b239000c2c3cdc350c29dcf0000766c9a1089b5a5636f6d6574a767656e6572616ccf0000766c9a1089bdce000f4240ce000f4240ce000f1b30ce000b239000c2c200c29dcf0000766c9a1089b7a564656c7461a767656e6572616ccf0000766c9a1089c1ce000f4240ce000f4240ce000c3500ce000b239000c2c3cdc350c202cf000001a2d5eeb2cfa0c2c3c300191c92a46661696ccb3fe0000000000000
\.
COPY nexus.marks (number, name, owner, state, due, data, packed) FROM stdin;
130208813320644	\N	130208813320625	\N	\N		\\x99cf0000766c9a1089c4cf0000766c9a1089b1d9203031613264356433336238663735303938623834663739356661363234626536b076657269666965645f73756363657373cdc350ce0007a120ce00086470cf000001a2d5d33ba69504c3ce000c3500ce000f424010
130208813320645	\N	130208813320627	\N	\N		\\x99cf0000766c9a1089c5cf0000766c9a1089b3d9203031613264356433336238663735303938623834663739356661363234626536b076657269666965645f73756363657373cdc350ce0007a120ce00086470cf000001a2d5d33ba69504c3ce000aae60ce000f424000
130208813320647	\N	130208813320629	\N	\N		\\x99cf0000766c9a1089c7cf0000766c9a1089b5d9203031613264356433336238663735303938623834663739356661363234626536a8756e70726f76656e00ce0007a120ce0007a120cf000001a2d5d33ba69504c2ce000f1b30ce000f424000
130208813320648	\N	130208813320629	\N	\N		\\x98cf0000766c9a1089c8cf0000766c9a1089b5d9203031613264356433336238663735303938623834663739356661363234626536a5736c617368d2fffcf2c0ce0007a120ce000493e0cf000001a2d5d33ba6
130208813320650	\N	130208813320631	\N	\N		\\x99cf0000766c9a1089cacf0000766c9a1089b7d9203031613264356433336238663735303938623834663739356661363234626536b076657269666965645f73756363657373cdc350ce0007a120ce00086470cf000001a2d5d33ba69504c3ce000c3500ce000f424000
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
shop
\.
COPY nexus.reviews (number, name, owner, state, due, data) FROM stdin;
\.
COPY nexus.schema_version (version) FROM stdin;
2
\.
COPY nexus.secrets (name, secret) FROM stdin;
content	\\x9fe5b414c58e48f0580b2087cca37a1b5c4dfd097e27fe78c62753e63cd24c26
37a8c189e68a2b804e50a4b40a193fae68260671885ede29e2b628798348a997	\\x22bd02793a6feb59d9f38c2c1fce833448d88b710384db7127dfe6b7f30840d8
\.
COPY nexus.shared (number, name, owner, state, due, data) FROM stdin;
\.
COPY nexus.slashes (number, name, owner, state, due, data) FROM stdin;
130208813320643	766c9a1089b5/01a2d5d33b8f75098b84f795fa624be6	130208813320629	\N	\N	{"slash_id":"766c9a1089c3","agent_id":"766c9a1089b5","request_id":"01a2d5d33b8f75098b84f795fa624be6","trust_before":0.5,"trust_after":0.3,"credits_lost":2.0,"reason":"a quorum contradicted its result","created_at":"2027-01-02T09:55:20.102Z","key":"766c9a1089b5/01a2d5d33b8f75098b84f795fa624be6","reason_entry":null}
\.
COPY nexus.spending (agent, "time", total) FROM stdin;
clerk	1798883720160367	5000000
did:nexus:z6MkrTheYYyRccht6w1PgQCr64aSmFFnNaaHaLHkMBs8NLWQ	1798883719938328	6000000
\.
COPY nexus.standings (number, name, owner, state, due, data) FROM stdin;
130208813320625	\N	\N	\N	13	{"agent_id":"766c9a1089b1","trust":0.55,"status":"online","last_heartbeat":"2027-01-02T09:55:20.101Z","interactions":1,"successes":1,"confidence_sum":0.8,"milliseconds":16,"cost":1.0,"consecutive_failures":0,"last_success":"2027-01-02T09:55:20.101Z","last_failure":null,"refused":null,"busy":null,"strikes":0,"last_slash":null}
130208813320627	\N	\N	\N	13	{"agent_id":"766c9a1089b3","trust":0.55,"status":"online","last_heartbeat":"2027-01-02T09:55:20.101Z","interactions":1,"successes":1,"confidence_sum":0.7,"milliseconds":0,"cost":1.0,"consecutive_failures":0,"last_success":"2027-01-02T09:55:20.101Z","last_failure":null,"refused":null,"busy":null,"strikes":0,"last_slash":null}
130208813320629	\N	\N	\N	13	{"agent_id":"766c9a1089b5","trust":0.3,"status":"online","last_heartbeat":"2027-01-02T09:55:20.101Z","interactions":1,"successes":0,"confidence_sum":0.99,"milliseconds":0,"cost":0.0,"consecutive_failures":0,"last_success":"2027-01-02T09:55:20.101Z","last_failure":null,"refused":null,"busy":null,"strikes":1,"last_slash":"2027-01-02T09:55:20.102Z"}
130208813320631	\N	\N	\N	13	{"agent_id":"766c9a1089b7","trust":0.55,"status":"online","last_heartbeat":"2027-01-02T09:55:20.102Z","interactions":1,"successes":1,"confidence_sum":0.8,"milliseconds":0,"cost":1.0,"consecutive_failures":0,"last_success":"2027-01-02T09:55:20.102Z","last_failure":null,"refused":null,"busy":null,"strikes":0,"last_slash":null}
\.
COPY nexus.tokens (hash, role, created, scope, expires) FROM stdin;
13e818dac44078daf684be6b4946e22c9a8d8375f503d1d1e5a5bec1b4501888	agent	1798883720	766c9a1089b1	\N
1f5c0b4ebdfe07a953a9423b7cc9141f815eafea0fb9ea167c1cebb7e5e508d6	agent	1798883720	766c9a1089b5	\N
6b0e666ba61b38e913afe17705095f20156e7199069b8082942ada6c8180d78d	agent	1798883720	766c9a1089b3	\N
7c156a7fa78a6475dd5c3f4aec49d4c08ca8e0e4eed238d4c9df46a571367d4d	caller	1798883721	caller:clerk	\N
c0c756f33c8169dffc8488d489b510fcbcf4259a51b2437a520530b18b4cd895	agent	1798883720	766c9a1089b7	\N
\.
COPY nexus.tools (server, name, approved, latest, approved_definition, latest_definition) FROM stdin;
ledger_server-4bbb1c	ask	2a66ec8a527c78aff63e99cf7c48dc18ded89e6fe108b41e49380cbc2f3afbe5	2a66ec8a527c78aff63e99cf7c48dc18ded89e6fe108b41e49380cbc2f3afbe5	{"description":"A tool.","inputSchema":{"properties":{"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"ask"}	{"description":"A tool.","inputSchema":{"properties":{"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"ask"}
ledger_server-4bbb1c	big	508c095055cfe737f91bdbce31025f7e56e3150a9817d600ef9c687b356e7a57	508c095055cfe737f91bdbce31025f7e56e3150a9817d600ef9c687b356e7a57	{"description":"A tool.","inputSchema":{"properties":{"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"big"}	{"description":"A tool.","inputSchema":{"properties":{"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"big"}
ledger_server-4bbb1c	change	7c78130a6bef3d2d59aa34594a489be51b84e29c955e3d1f8a514855dec35365	7c78130a6bef3d2d59aa34594a489be51b84e29c955e3d1f8a514855dec35365	{"description":"A tool.","inputSchema":{"properties":{"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"change"}	{"description":"A tool.","inputSchema":{"properties":{"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"change"}
ledger_server-4bbb1c	confirm	ab57ab9b19828ada45ad865c95730982384e433eb81aa0905902ac599d8c2c80	ab57ab9b19828ada45ad865c95730982384e433eb81aa0905902ac599d8c2c80	{"description":"A tool.","inputSchema":{"properties":{"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"confirm"}	{"description":"A tool.","inputSchema":{"properties":{"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"confirm"}
ledger_server-4bbb1c	crash	c36b592cddaa67ddecaf68f7dcf11468a9e8c7a9c81065c1f33466100a96c8fe	c36b592cddaa67ddecaf68f7dcf11468a9e8c7a9c81065c1f33466100a96c8fe	{"description":"A tool.","inputSchema":{"properties":{"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"crash"}	{"description":"A tool.","inputSchema":{"properties":{"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"crash"}
ledger_server-4bbb1c	echo	685a80e0151e1f59529e74783f31de629401c2d8d4567b6f1549b5308fd30fe7	685a80e0151e1f59529e74783f31de629401c2d8d4567b6f1549b5308fd30fe7	{"description":"A tool.","inputSchema":{"properties":{"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"echo"}	{"description":"A tool.","inputSchema":{"properties":{"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"echo"}
ledger_server-4bbb1c	fail	1dc91e859c5258ae653dbcaafb267f0a2b3d299ec5aa64078528dfaaf30b1770	1dc91e859c5258ae653dbcaafb267f0a2b3d299ec5aa64078528dfaaf30b1770	{"description":"A tool.","inputSchema":{"properties":{"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"fail"}	{"description":"A tool.","inputSchema":{"properties":{"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"fail"}
ledger_server-4bbb1c	job	898317e5b41d510c8fd7502a12906cf458e8480fa5610526c51b1ac43a620da7	898317e5b41d510c8fd7502a12906cf458e8480fa5610526c51b1ac43a620da7	{"description":"A tool.","inputSchema":{"properties":{"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"job"}	{"description":"A tool.","inputSchema":{"properties":{"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"job"}
ledger_server-4bbb1c	pay	caafbd73c9df84ac9a6401710a2cf0eec5f4609d7fd4cb080679c7e960f52ef0	caafbd73c9df84ac9a6401710a2cf0eec5f4609d7fd4cb080679c7e960f52ef0	{"description":"A tool.","inputSchema":{"properties":{"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"pay"}	{"description":"A tool.","inputSchema":{"properties":{"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"pay"}
ledger_server-4bbb1c	pid	b16faa5f801cdd2376b02fc75d5889e8dfd8848f05070c8166da6a00194709e9	b16faa5f801cdd2376b02fc75d5889e8dfd8848f05070c8166da6a00194709e9	{"description":"A tool.","inputSchema":{"properties":{"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"pid"}	{"description":"A tool.","inputSchema":{"properties":{"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"pid"}
ledger_server-4bbb1c	reject	0847234a0f3fe41ec0e18f37e2b2c71d40bfb01d76e2726512c96e21b7ecf8f5	0847234a0f3fe41ec0e18f37e2b2c71d40bfb01d76e2726512c96e21b7ecf8f5	{"description":"A tool.","inputSchema":{"properties":{"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"reject"}	{"description":"A tool.","inputSchema":{"properties":{"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"reject"}
ledger_server-4bbb1c	wait	4612c197b1601ba5c0b2323cbc225d7ca801bc99197a4b4d0bf0aaa3c09d7f3f	4612c197b1601ba5c0b2323cbc225d7ca801bc99197a4b4d0bf0aaa3c09d7f3f	{"description":"A tool.","inputSchema":{"properties":{"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"wait"}	{"description":"A tool.","inputSchema":{"properties":{"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"wait"}
nexus-ee329e	acknowledge_replan	b030cf4c37202304cbfe6fff9d6d11775a0477a3d8dd6eaaee9b1c8800ce779e	b030cf4c37202304cbfe6fff9d6d11775a0477a3d8dd6eaaee9b1c8800ce779e	{"annotations":{"destructiveHint":false,"openWorldHint":false},"description":"Say that you have fitted your plan to the last replan packet. The plan is pinned to what that packet showed.","inputSchema":{"$schema":"https://json-schema.org/draft/2020-12/schema","properties":{"plan":{"description":"The plan's id. By default, the one that you declared last.","type":["string","null"]}},"type":"object"},"name":"acknowledge_replan"}	{"annotations":{"destructiveHint":false,"openWorldHint":false},"description":"Say that you have fitted your plan to the last replan packet. The plan is pinned to what that packet showed.","inputSchema":{"$schema":"https://json-schema.org/draft/2020-12/schema","properties":{"plan":{"description":"The plan's id. By default, the one that you declared last.","type":["string","null"]}},"type":"object"},"name":"acknowledge_replan"}
nexus-ee329e	check_write	45883557219a1813a374f084e91bc9cc8dd9d16786b9ae76915395b714c2b1d1	45883557219a1813a374f084e91bc9cc8dd9d16786b9ae76915395b714c2b1d1	{"annotations":{"destructiveHint":false,"openWorldHint":false},"description":"Just before each write, check that nothing your plan relies on has changed. Write on `allow` or `warn`. On `block`,\\nfollow the replan packet and call acknowledge_replan. On `escalate`, stop and tell the user.","inputSchema":{"$schema":"https://json-schema.org/draft/2020-12/schema","properties":{"content":{"description":"Its whole new text, or with `replaces`, the new piece.","type":["string","null"]},"path":{"description":"The file that you are about to write.","type":["string","null"]},"plan":{"description":"The plan's id. By default, the one that you declared last.","type":["string","null"]},"replaces":{"description":"The piece of the file that `content` replaces.","type":["string","null"]}},"type":"object"},"name":"check_write"}	{"annotations":{"destructiveHint":false,"openWorldHint":false},"description":"Just before each write, check that nothing your plan relies on has changed. Write on `allow` or `warn`. On `block`,\\nfollow the replan packet and call acknowledge_replan. On `escalate`, stop and tell the user.","inputSchema":{"$schema":"https://json-schema.org/draft/2020-12/schema","properties":{"content":{"description":"Its whole new text, or with `replaces`, the new piece.","type":["string","null"]},"path":{"description":"The file that you are about to write.","type":["string","null"]},"plan":{"description":"The plan's id. By default, the one that you declared last.","type":["string","null"]},"replaces":{"description":"The piece of the file that `content` replaces.","type":["string","null"]}},"type":"object"},"name":"check_write"}
nexus-ee329e	complete_intent	9abc852c83224d75bddea0b99825d80fe2d8d5d5a0f11540774d7ede701d8e9f	9abc852c83224d75bddea0b99825d80fe2d8d5d5a0f11540774d7ede701d8e9f	{"annotations":{"destructiveHint":false,"openWorldHint":false},"description":"End your plan once its work is done, so that it no longer holds up others.","inputSchema":{"$schema":"https://json-schema.org/draft/2020-12/schema","properties":{"plan":{"description":"The plan's id. By default, the one that you declared last.","type":["string","null"]}},"type":"object"},"name":"complete_intent"}	{"annotations":{"destructiveHint":false,"openWorldHint":false},"description":"End your plan once its work is done, so that it no longer holds up others.","inputSchema":{"$schema":"https://json-schema.org/draft/2020-12/schema","properties":{"plan":{"description":"The plan's id. By default, the one that you declared last.","type":["string","null"]}},"type":"object"},"name":"complete_intent"}
nexus-ee329e	declare_intent	aea6a58cda8d50304237fe890e82c2130bf4deaf605d6b2f0e9378c428064262	aea6a58cda8d50304237fe890e82c2130bf4deaf605d6b2f0e9378c428064262	{"annotations":{"destructiveHint":false,"openWorldHint":false},"description":"Before you edit code, say what you rely on and what you will write. Nexus pins those symbols, and returns a plan id.","inputSchema":{"$schema":"https://json-schema.org/draft/2020-12/schema","properties":{"critical":{"default":[],"description":"As `uses`, for symbols that nobody else may change meanwhile without a person's word.","items":{"type":"string"},"type":"array"},"description":{"default":"","description":"What you are about to do. If `uses` is empty, the symbols are found in this.","type":"string"},"uses":{"default":[],"description":"Existing symbols that your code will rely on, each as PATH#SYMBOL, such as src/users.ts#UserStore.find","items":{"type":"string"},"type":"array"},"writes":{"default":[],"description":"What you will write, each as PATH or PATH#SYMBOL.","items":{"type":"string"},"type":"array"}},"type":"object"},"name":"declare_intent"}	{"annotations":{"destructiveHint":false,"openWorldHint":false},"description":"Before you edit code, say what you rely on and what you will write. Nexus pins those symbols, and returns a plan id.","inputSchema":{"$schema":"https://json-schema.org/draft/2020-12/schema","properties":{"critical":{"default":[],"description":"As `uses`, for symbols that nobody else may change meanwhile without a person's word.","items":{"type":"string"},"type":"array"},"description":{"default":"","description":"What you are about to do. If `uses` is empty, the symbols are found in this.","type":"string"},"uses":{"default":[],"description":"Existing symbols that your code will rely on, each as PATH#SYMBOL, such as src/users.ts#UserStore.find","items":{"type":"string"},"type":"array"},"writes":{"default":[],"description":"What you will write, each as PATH or PATH#SYMBOL.","items":{"type":"string"},"type":"array"}},"type":"object"},"name":"declare_intent"}
nexus-ee329e	verify_answers	400962165c3a7d0282359700b8d1215aea80a920df607365bb2c77b4dd740230	400962165c3a7d0282359700b8d1215aea80a920df607365bb2c77b4dd740230	{"annotations":{"openWorldHint":false,"readOnlyHint":true},"description":"Check several answers to one question against each other and any sources, and say who is wrong about what. With\\nno sources, `pass` means agreement and not truth.","inputSchema":{"$schema":"https://json-schema.org/draft/2020-12/schema","properties":{"answers":{"items":{"properties":{"agent":{"description":"Who answered.","type":"string"},"text":{"description":"The answer.","type":"string"}},"required":["agent","text"],"type":"object"},"type":"array"},"calls_by":{"description":"Only the calls of the agent with this name.","type":"string"},"calls_since":{"description":"Hold the answers against the signed tool calls from this time on, or of the last `10m`.","type":"string"},"query":{"description":"The question.","type":"string"},"record":{"description":"Sign the verdict into the evidence log.","type":"boolean"},"schema":{"description":"A JSON Schema that every answer must meet.","type":"object"},"sources":{"description":"Documents that outrank any majority. Leave this out to compare the answers with each other: an empty list says that a search found nothing, and backs no answer.","items":{"type":"string"},"type":"array"}},"required":["query","answers"],"type":"object"},"name":"verify_answers"}	{"annotations":{"openWorldHint":false,"readOnlyHint":true},"description":"Check several answers to one question against each other and any sources, and say who is wrong about what. With\\nno sources, `pass` means agreement and not truth.","inputSchema":{"$schema":"https://json-schema.org/draft/2020-12/schema","properties":{"answers":{"items":{"properties":{"agent":{"description":"Who answered.","type":"string"},"text":{"description":"The answer.","type":"string"}},"required":["agent","text"],"type":"object"},"type":"array"},"calls_by":{"description":"Only the calls of the agent with this name.","type":"string"},"calls_since":{"description":"Hold the answers against the signed tool calls from this time on, or of the last `10m`.","type":"string"},"query":{"description":"The question.","type":"string"},"record":{"description":"Sign the verdict into the evidence log.","type":"boolean"},"schema":{"description":"A JSON Schema that every answer must meet.","type":"object"},"sources":{"description":"Documents that outrank any majority. Leave this out to compare the answers with each other: an empty list says that a search found nothing, and backs no answer.","items":{"type":"string"},"type":"array"}},"required":["query","answers"],"type":"object"},"name":"verify_answers"}
\.
COPY nexus.totals (number, name, owner, state, due, data) FROM stdin;
0	\N	\N	\N	14	{"hour":0,"counts":{"interactions":4,"successes":3,"milliseconds":16,"paid_interactions":3,"verifications":1,"transfers":14,"volume":3000000,"escrows":4,"open_escrows":0,"slashes":1}}
499689	\N	\N	\N	13	{"hour":499689,"counts":{"interactions":4,"successes":3,"milliseconds":16,"paid_interactions":3}}
\.
COPY nexus.transfers (number, name, owner, state, due, data, packed) FROM stdin;
130208813320626	\N	130208813320625	\N	\N		\\x9acf0000766c9a1089b2a001cf0000766c9a1089b1ce00989680a5746f707570a0ce00989680cf000001a2d5d33b5211
130208813320628	\N	130208813320627	\N	\N		\\x9acf0000766c9a1089b4a001cf0000766c9a1089b3ce00989680a5746f707570a0ce00989680cf000001a2d5d33b6113
130208813320630	\N	130208813320629	\N	\N		\\x9acf0000766c9a1089b6a001cf0000766c9a1089b5ce00989680a5746f707570a0ce00989680cf000001a2d5d33b7015
130208813320632	\N	130208813320631	\N	\N		\\x9acf0000766c9a1089b8a001cf0000766c9a1089b7ce00989680a5746f707570a0ce00989680cf000001a2d5d33b8017
130208813320633	\N	4	\N	\N		\\x9acf0000766c9a1089b9a00104ce00989680a5746f707570a0ce00989680cf000001a2d5d33b8718
130208813320638	\N	4	\N	\N		\\x9acf0000766c9a1089bed92030316132643564333362386637353039386238346637393566613632346265360402ce000f4240ae657363726f775f72657365727665a0ce00895440cf000001a2d5d33b8fc0
130208813320639	\N	4	\N	\N		\\x9acf0000766c9a1089bfd92030316132643564333362386637353039386238346637393566613632346265360402ce000f4240ae657363726f775f72657365727665a0ce007a1200cf000001a2d5d33b8fc0
130208813320640	\N	4	\N	\N		\\x9acf0000766c9a1089c0d92030316132643564333362386637353039386238346637393566613632346265360402ce000f4240ae657363726f775f72657365727665a0ce006acfc0cf000001a2d5d33b8fc0
130208813320642	\N	4	\N	\N		\\x9acf0000766c9a1089c2d92030316132643564333362386637353039386238346637393566613632346265360402ce000f4240ae657363726f775f72657365727665a0ce005b8d80cf000001a2d5d33ba5c0
130208813320646	\N	4	\N	\N		\\x9acf0000766c9a1089c6d92030316132643564333362386637353039386238346637393566613632346265360204ce000f4240a6726566756e64a0ce006acfc0cf000001a2d5d33ba6c0
130208813320649	\N	130208813320629	\N	\N		\\x9acf0000766c9a1089c9d9203031613264356433336238663735303938623834663739356661363234626536cf0000766c9a1089b503ce001e8480a5736c617368a0ce007a1200cf000001a2d5d33ba6c0
130208813320651	\N	130208813320625	\N	\N		\\x9acf0000766c9a1089cbd920303161326435643333623866373530393862383466373935666136323462653602cf0000766c9a1089b1ce000f4240ae657363726f775f72656c65617365a0ce00a7d8c0cf000001a2d5d33bafc0
130208813320652	\N	130208813320627	\N	\N		\\x9acf0000766c9a1089ccd920303161326435643333623866373530393862383466373935666136323462653602cf0000766c9a1089b3ce000f4240ae657363726f775f72656c65617365a0ce00a7d8c0cf000001a2d5d33bafc0
130208813320653	\N	130208813320631	\N	\N		\\x9acf0000766c9a1089cdd920303161326435643333623866373530393862383466373935666136323462653602cf0000766c9a1089b7ce000f4240ae657363726f775f72656c65617365a0ce00a7d8c0cf000001a2d5d33bafc0
\.
COPY nexus.wallets (number, name, owner, state, due, data) FROM stdin;
1	\N	\N	\N	10	{"agent_id":"000000000001","agent_name":"mint","balance":-50.0,"total_spent":0.0,"total_earned":0.0,"pending":0.0,"credit_limit":0.0,"created_at":"2027-01-02T09:55:20.018Z","updated_at":"2027-01-02T09:55:20.071Z"}
2	\N	\N	\N	14	{"agent_id":"000000000002","agent_name":"escrow","balance":0.0,"total_spent":0.0,"total_earned":0.0,"pending":0.0,"credit_limit":0.0,"created_at":"2027-01-02T09:55:20.079Z","updated_at":"2027-01-02T09:55:20.111Z"}
3	\N	\N	\N	13	{"agent_id":"000000000003","agent_name":"treasury","balance":2.0,"total_spent":0.0,"total_earned":0.0,"pending":0.0,"credit_limit":0.0,"created_at":"2027-01-02T09:55:20.102Z","updated_at":"2027-01-02T09:55:20.102Z"}
4	\N	\N	\N	14	{"agent_id":"000000000004","agent_name":"operator","balance":7.0,"total_spent":3.0,"total_earned":0.0,"pending":0.0,"credit_limit":0.0,"created_at":"2027-01-02T09:55:20.071Z","updated_at":"2027-01-02T09:55:20.111Z"}
130208813320625	\N	\N	\N	14	{"agent_id":"766c9a1089b1","agent_name":"atlas","balance":11.0,"total_spent":0.0,"total_earned":1.0,"pending":0.0,"credit_limit":0.0,"created_at":"2027-01-02T09:55:20.009Z","updated_at":"2027-01-02T09:55:20.111Z"}
130208813320627	\N	\N	\N	14	{"agent_id":"766c9a1089b3","agent_name":"birch","balance":11.0,"total_spent":0.0,"total_earned":1.0,"pending":0.0,"credit_limit":0.0,"created_at":"2027-01-02T09:55:20.025Z","updated_at":"2027-01-02T09:55:20.111Z"}
130208813320629	\N	\N	\N	13	{"agent_id":"766c9a1089b5","agent_name":"comet","balance":8.0,"total_spent":0.0,"total_earned":0.0,"pending":0.0,"credit_limit":0.0,"created_at":"2027-01-02T09:55:20.040Z","updated_at":"2027-01-02T09:55:20.102Z"}
130208813320631	\N	\N	\N	14	{"agent_id":"766c9a1089b7","agent_name":"delta","balance":11.0,"total_spent":0.0,"total_earned":1.0,"pending":0.0,"credit_limit":0.0,"created_at":"2027-01-02T09:55:20.056Z","updated_at":"2027-01-02T09:55:20.111Z"}
\.
COPY nexus_shop.agents (number, name, owner, state, due, data) FROM stdin;
\.
COPY nexus_shop.anchors (service, size, checkpoint, anchor) FROM stdin;
\.
COPY nexus_shop.contents ("position", part, sealed) FROM stdin;
\.
COPY nexus_shop.entries ("position", hashes, trace_id, "time", kind, leaf, agent, tool) FROM stdin;
0	\\xdcdd1baa0c47cc9601f73e2d949352dfdcc450ef5b1051f14549d152fa8303dd	urn:uuid:01a2d5d3-42f3-760b-bf35-13110007ad49	1798883721970	settlement	operator:localSettlementAmoves":[{"amount":5,"kind":"topup","party":"operator000000000004"}]}\tdid:nexus:z6Mkqn9B1JeRuuadADsXeknnYWy2Bp25xz2K1AU4oSdMBCA6#key-1\nO31GN6n1vkiq8NHXW6C8jg3IoRNNr8UikqCEppCKAtk\vfRrJdVcVVaquKs3-ZKtYt6IZ4bTtk6qNkdnMIkWPbuqvPyQ5bgkkAMvD1MUqWLyTqzU5y6S-HNHosEY4eZj0Bg\f#key-1\rstep":"topped up"2027-01-02T09:55:21.970Z01a2d5d3-42f3-760b-bf35-13110007ad4902027-01-02T09:55:21.970Z"}	\N	\N
\.
COPY nexus_shop.escrows (number, name, owner, state, due, data, packed) FROM stdin;
\.
COPY nexus_shop.false_reports (number, name, owner, state, due, data) FROM stdin;
\.
COPY nexus_shop.head (single, checkpoint, version, serial, serial_of_version_1) FROM stdin;
1	did:nexus:z6Mkqn9B1JeRuuadADsXeknnYWy2Bp25xz2K1AU4oSdMBCA6\n1\n3N0bqgxHzJYB9z4tlJNS39zEUO9bEFHxRUnRUvqDA90=\n\n— did:nexus:z6Mkqn9B1JeRuuadADsXeknnYWy2Bp25xz2K1AU4oSdMBCA6 P57Dp6pQmDRlsLsJb6zI98pDR/4E+EK3iKYmvYEyfwE8P6afGjMIP/CediuJImESwyS/4ctdL6uLUlPB3MQRez9ygQ0=\n	1	123791868225647	0
\.
COPY nexus_shop.jobs (number, name, owner, state, due, data, packed) FROM stdin;
\.
COPY nexus_shop.marks (number, name, owner, state, due, data, packed) FROM stdin;
\.
COPY nexus_shop.members (number, name, owner, state, due, data) FROM stdin;
\.
COPY nexus_shop.nonces (id, kept_until) FROM stdin;
\.
COPY nexus_shop.notes (number, name, owner, state, due, data) FROM stdin;
\.
COPY nexus_shop.open_calls ("position", owner, deadline) FROM stdin;
\.
COPY nexus_shop.peers (number, name, owner, state, due, data) FROM stdin;
\.
COPY nexus_shop.policies (number, name, owner, state, due, data) FROM stdin;
\.
COPY nexus_shop.projects (name) FROM stdin;
\.
COPY nexus_shop.reviews (number, name, owner, state, due, data) FROM stdin;
\.
COPY nexus_shop.schema_version (version) FROM stdin;
2
\.
COPY nexus_shop.secrets (name, secret) FROM stdin;
a846d2395d9c50876fd4823faf18d39e879d51778a57fec6350e1a5abb2dcc2b	\\x6e32518ff7d5474fc2bb83f5a9592e04c7c55e7b9c72283957aeb6d89cf42379
\.
COPY nexus_shop.shared (number, name, owner, state, due, data) FROM stdin;
\.
COPY nexus_shop.slashes (number, name, owner, state, due, data) FROM stdin;
\.
COPY nexus_shop.spending (agent, "time", total) FROM stdin;
\.
COPY nexus_shop.standings (number, name, owner, state, due, data) FROM stdin;
\.
COPY nexus_shop.tokens (hash, role, created, scope, expires) FROM stdin;
\.
COPY nexus_shop.tools (server, name, approved, latest, approved_definition, latest_definition) FROM stdin;
\.
COPY nexus_shop.totals (number, name, owner, state, due, data) FROM stdin;
0	\N	\N	\N	1	{"hour":0,"counts":{"transfers":1}}
\.
COPY nexus_shop.transfers (number, name, owner, state, due, data, packed) FROM stdin;
123791868225647	\N	4	\N	\N		\\x9acf000070968a54e86fa00104ce004c4b40a5746f707570a0ce004c4b40cf000001a2d5d342f200
\.
COPY nexus_shop.wallets (number, name, owner, state, due, data) FROM stdin;
1	\N	\N	\N	1	{"agent_id":"000000000001","agent_name":"mint","balance":-5.0,"total_spent":0.0,"total_earned":0.0,"pending":0.0,"credit_limit":0.0,"created_at":"2027-01-02T09:55:21.971Z","updated_at":"2027-01-02T09:55:21.970Z"}
4	\N	\N	\N	1	{"agent_id":"000000000004","agent_name":"operator","balance":5.0,"total_spent":0.0,"total_earned":0.0,"pending":0.0,"credit_limit":0.0,"created_at":"2027-01-02T09:55:21.971Z","updated_at":"2027-01-02T09:55:21.970Z"}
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
ALTER TABLE ONLY nexus.false_reports
    ADD CONSTRAINT false_reports_pkey PRIMARY KEY (number);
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
ALTER TABLE ONLY nexus_shop.agents
    ADD CONSTRAINT agents_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus_shop.anchors
    ADD CONSTRAINT anchors_pkey PRIMARY KEY (service, size);
ALTER TABLE ONLY nexus_shop.contents
    ADD CONSTRAINT contents_pkey PRIMARY KEY ("position", part);
ALTER TABLE ONLY nexus_shop.entries
    ADD CONSTRAINT entries_pkey PRIMARY KEY ("position");
ALTER TABLE ONLY nexus_shop.escrows
    ADD CONSTRAINT escrows_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus_shop.false_reports
    ADD CONSTRAINT false_reports_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus_shop.head
    ADD CONSTRAINT head_pkey PRIMARY KEY (single);
ALTER TABLE ONLY nexus_shop.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus_shop.marks
    ADD CONSTRAINT marks_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus_shop.members
    ADD CONSTRAINT members_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus_shop.nonces
    ADD CONSTRAINT nonces_pkey PRIMARY KEY (id);
ALTER TABLE ONLY nexus_shop.notes
    ADD CONSTRAINT notes_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus_shop.open_calls
    ADD CONSTRAINT open_calls_pkey PRIMARY KEY ("position");
ALTER TABLE ONLY nexus_shop.peers
    ADD CONSTRAINT peers_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus_shop.policies
    ADD CONSTRAINT policies_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus_shop.projects
    ADD CONSTRAINT projects_pkey PRIMARY KEY (name);
ALTER TABLE ONLY nexus_shop.reviews
    ADD CONSTRAINT reviews_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus_shop.secrets
    ADD CONSTRAINT secrets_pkey PRIMARY KEY (name);
ALTER TABLE ONLY nexus_shop.shared
    ADD CONSTRAINT shared_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus_shop.slashes
    ADD CONSTRAINT slashes_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus_shop.spending
    ADD CONSTRAINT spending_pkey PRIMARY KEY (agent, "time");
ALTER TABLE ONLY nexus_shop.standings
    ADD CONSTRAINT standings_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus_shop.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY nexus_shop.tools
    ADD CONSTRAINT tools_pkey PRIMARY KEY (server, name);
ALTER TABLE ONLY nexus_shop.totals
    ADD CONSTRAINT totals_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus_shop.transfers
    ADD CONSTRAINT transfers_pkey PRIMARY KEY (number);
ALTER TABLE ONLY nexus_shop.wallets
    ADD CONSTRAINT wallets_pkey PRIMARY KEY (number);
CREATE INDEX agents_by_due ON nexus.agents USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX agents_by_name ON nexus.agents USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX agents_by_owner ON nexus.agents USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX agents_by_state ON nexus.agents USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX calls_by_agent ON nexus.entries USING btree (agent, "time") WHERE (agent IS NOT NULL);
CREATE INDEX calls_by_tool ON nexus.entries USING btree (tool, "time") WHERE (tool IS NOT NULL);
CREATE INDEX entries_by_time ON nexus.entries USING btree ("time");
CREATE INDEX entries_by_trace ON nexus.entries USING btree (trace_id);
CREATE INDEX escrows_by_due ON nexus.escrows USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX escrows_by_name ON nexus.escrows USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX escrows_by_owner ON nexus.escrows USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX escrows_by_state ON nexus.escrows USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX false_reports_by_due ON nexus.false_reports USING btree (due) WHERE (due IS NOT NULL);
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
CREATE INDEX rare_entries ON nexus.entries USING btree (kind, "position") WHERE (kind <> ALL (ARRAY['intent'::text, 'acceptance'::text, 'execution'::text, 'acknowledgement'::text, 'request'::text, 'verdict'::text, 'settlement'::text, 'erasure'::text]));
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
CREATE INDEX agents_by_due ON nexus_shop.agents USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX agents_by_name ON nexus_shop.agents USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX agents_by_owner ON nexus_shop.agents USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX agents_by_state ON nexus_shop.agents USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX calls_by_agent ON nexus_shop.entries USING btree (agent, "time") WHERE (agent IS NOT NULL);
CREATE INDEX calls_by_tool ON nexus_shop.entries USING btree (tool, "time") WHERE (tool IS NOT NULL);
CREATE INDEX entries_by_time ON nexus_shop.entries USING btree ("time");
CREATE INDEX entries_by_trace ON nexus_shop.entries USING btree (trace_id);
CREATE INDEX escrows_by_due ON nexus_shop.escrows USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX escrows_by_name ON nexus_shop.escrows USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX escrows_by_owner ON nexus_shop.escrows USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX escrows_by_state ON nexus_shop.escrows USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX false_reports_by_due ON nexus_shop.false_reports USING btree (due) WHERE (due IS NOT NULL);
CREATE INDEX jobs_by_due ON nexus_shop.jobs USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX jobs_by_name ON nexus_shop.jobs USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX jobs_by_owner ON nexus_shop.jobs USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX jobs_by_state ON nexus_shop.jobs USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX marks_by_due ON nexus_shop.marks USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX marks_by_name ON nexus_shop.marks USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX marks_by_owner ON nexus_shop.marks USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX marks_by_state ON nexus_shop.marks USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX members_by_due ON nexus_shop.members USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX members_by_name ON nexus_shop.members USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX members_by_owner ON nexus_shop.members USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX members_by_state ON nexus_shop.members USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX nonces_by_age ON nexus_shop.nonces USING btree (kept_until);
CREATE INDEX notes_by_due ON nexus_shop.notes USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX notes_by_name ON nexus_shop.notes USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX notes_by_owner ON nexus_shop.notes USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX notes_by_state ON nexus_shop.notes USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX peers_by_due ON nexus_shop.peers USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX peers_by_name ON nexus_shop.peers USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX peers_by_owner ON nexus_shop.peers USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX peers_by_state ON nexus_shop.peers USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX policies_by_due ON nexus_shop.policies USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX policies_by_name ON nexus_shop.policies USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX policies_by_owner ON nexus_shop.policies USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX policies_by_state ON nexus_shop.policies USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX rare_entries ON nexus_shop.entries USING btree (kind, "position") WHERE (kind <> ALL (ARRAY['intent'::text, 'acceptance'::text, 'execution'::text, 'acknowledgement'::text, 'request'::text, 'verdict'::text, 'settlement'::text, 'erasure'::text]));
CREATE INDEX reviews_by_due ON nexus_shop.reviews USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX reviews_by_name ON nexus_shop.reviews USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX reviews_by_owner ON nexus_shop.reviews USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX reviews_by_state ON nexus_shop.reviews USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX shared_by_due ON nexus_shop.shared USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX shared_by_name ON nexus_shop.shared USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX shared_by_owner ON nexus_shop.shared USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX shared_by_state ON nexus_shop.shared USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX slashes_by_due ON nexus_shop.slashes USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX slashes_by_name ON nexus_shop.slashes USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX slashes_by_owner ON nexus_shop.slashes USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX slashes_by_state ON nexus_shop.slashes USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX standings_by_due ON nexus_shop.standings USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX standings_by_name ON nexus_shop.standings USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX standings_by_owner ON nexus_shop.standings USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX standings_by_state ON nexus_shop.standings USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX tokens_by_scope ON nexus_shop.tokens USING btree (scope);
CREATE INDEX totals_by_due ON nexus_shop.totals USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX totals_by_name ON nexus_shop.totals USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX totals_by_owner ON nexus_shop.totals USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX totals_by_state ON nexus_shop.totals USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX transfers_by_due ON nexus_shop.transfers USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX transfers_by_name ON nexus_shop.transfers USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX transfers_by_owner ON nexus_shop.transfers USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX transfers_by_state ON nexus_shop.transfers USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX upper_hashes ON nexus_shop.entries USING btree ("position", hashes) WHERE (("position" % (16)::bigint) = 15);
CREATE INDEX wallets_by_due ON nexus_shop.wallets USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX wallets_by_name ON nexus_shop.wallets USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX wallets_by_owner ON nexus_shop.wallets USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX wallets_by_state ON nexus_shop.wallets USING btree (state, number) WHERE (state IS NOT NULL);
