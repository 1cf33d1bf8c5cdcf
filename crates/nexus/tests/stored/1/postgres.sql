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
    leaf text NOT NULL
);
CREATE TABLE nexus_shop.escrows (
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
    CONSTRAINT head_single_check CHECK ((single = 1))
);
CREATE TABLE nexus_shop.jobs (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
);
CREATE TABLE nexus_shop.marks (
    number bigint NOT NULL,
    name text,
    owner bigint,
    state text,
    due bigint,
    data text NOT NULL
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
    data text NOT NULL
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
117010930304113	\N	\N	\N	1	{"id":"6a6bbaef8471","name":"atlas","description":"","endpoint":"http://127.0.0.1:46237/0","protocol":"callback","model":null,"capabilities":[{"name":"general","description":"","input_schema":null,"output_schema":null,"price_per_request":1.0,"avg_response_ms":5000.0,"languages":["*"],"determinism":"non_deterministic","verification_modes":["text_similarity"],"max_input_tokens":null,"max_output_tokens":null,"structured_output":false,"privacy_tier":"public","requires_network":false,"sla_p95_ms":null}],"tags":[],"meta":{},"registered_at":"2026-12-31T19:00:31.406Z","owner":"operator","allows_private":true,"cluster":null,"masked_key":"nxs_2425...7867","sealed_secret":"8ffd8e65294f31c03b2ad7e78fd2788b100d9e46dfe6d74ec7f1d4a5ff352e699520528abba7fcce939d11600327a234399e12d766955ce04d085679788371e6484ab01b73f27e51e70963f0d4247edf3d9a29ef2d0ff8474715b57c904edcc194a4a0e880613ffb419cb2dd","locality":null,"claims":[],"is_removed":false}
117010930304115	\N	\N	\N	3	{"id":"6a6bbaef8473","name":"birch","description":"","endpoint":"http://127.0.0.1:46237/1","protocol":"callback","model":null,"capabilities":[{"name":"general","description":"","input_schema":null,"output_schema":null,"price_per_request":1.0,"avg_response_ms":5000.0,"languages":["*"],"determinism":"non_deterministic","verification_modes":["text_similarity"],"max_input_tokens":null,"max_output_tokens":null,"structured_output":false,"privacy_tier":"public","requires_network":false,"sla_p95_ms":null}],"tags":[],"meta":{},"registered_at":"2026-12-31T19:00:31.434Z","owner":"operator","allows_private":true,"cluster":null,"masked_key":"nxs_f6c5...025b","sealed_secret":"5e2989781ed3a525b9252342d411c7758b8b594d2cabdda6c986741afa99d7db32644da1a8a5baab6eb343ce141f0541942a8dd1af976cf923f2a8da58a9f2ae34fad26e1cad53a44fd18a56826fe9c48df1a840abec89832b4842063b405a2be3dd79158ed38fd36e8c9280","locality":null,"claims":[],"is_removed":false}
117010930304117	\N	\N	\N	5	{"id":"6a6bbaef8475","name":"comet","description":"","endpoint":"http://127.0.0.1:46237/2","protocol":"callback","model":null,"capabilities":[{"name":"general","description":"","input_schema":null,"output_schema":null,"price_per_request":1.0,"avg_response_ms":5000.0,"languages":["*"],"determinism":"non_deterministic","verification_modes":["text_similarity"],"max_input_tokens":null,"max_output_tokens":null,"structured_output":false,"privacy_tier":"public","requires_network":false,"sla_p95_ms":null}],"tags":[],"meta":{},"registered_at":"2026-12-31T19:00:31.458Z","owner":"operator","allows_private":true,"cluster":null,"masked_key":"nxs_cba5...b7a4","sealed_secret":"26fbcb008b0d3250728ace81fece1a4ebda6e0150809829ae63cc1e6229083825cd2929fa3c49c603ad24669b9ab80628018b54ea4654c22d9ed17c8cd94a05289571782aee49ff4ec7d966080477d71746286466beeae7d272746f827b2bf2de34214f0039e9e565fa48ec6","locality":null,"claims":[],"is_removed":false}
117010930304119	\N	\N	\N	7	{"id":"6a6bbaef8477","name":"delta","description":"","endpoint":"http://127.0.0.1:46237/3","protocol":"callback","model":null,"capabilities":[{"name":"general","description":"","input_schema":null,"output_schema":null,"price_per_request":1.0,"avg_response_ms":5000.0,"languages":["*"],"determinism":"non_deterministic","verification_modes":["text_similarity"],"max_input_tokens":null,"max_output_tokens":null,"structured_output":false,"privacy_tier":"public","requires_network":false,"sla_p95_ms":null}],"tags":[],"meta":{},"registered_at":"2026-12-31T19:00:31.483Z","owner":"operator","allows_private":true,"cluster":null,"masked_key":"nxs_892c...0994","sealed_secret":"0e3aff4928f262fcb37a8e0f6624093924f3762677d2904b813db7eac1b3f3a36ce3001575eafff7794a10cf291b5595c7b91a2ffe47039063560b01e9d930a7032f1793450a1035c95f67d5b8254274517befe5efd14d3940fffa992106128ad492774e04c1d71a25902956","locality":null,"claims":[],"is_removed":false}
\.
COPY nexus.anchors (service, size, checkpoint, anchor) FROM stdin;
\.
COPY nexus.contents ("position", part, sealed) FROM stdin;
0	detail	\\xbef7a8248b414ff8a92541b39713b9b2e38dd01649c3781f17e3dfd3f4a4c7e38ca37403a37fb7fddb569654d0dff74176f3852c57193d0b49dc76c67113dd1f8ee34464c398deab4bd982c854243fa5c781ef7471e526d556059295daa9db2d5500ffc72fe97f59e4cafad05edef5b5b649925a062ccd2d8322b73585ad0df587759a54dd7f284cf9e42b6c9e0e72f38fb15e51d89e02586393eac94299b5adbeb885dd10d0658871eb62ebeffcb1e68b7348d5d111224d7581dfa36d202fa2f75c71a2abe5473cba727a593d60dfca46239c35a9fb9bd0d3aad14a25996e525716b033ef43d1c5ff5736d3c93dcee138efaf38c39d4c75527b007bc34aedbc83fe921d277af1c84ebd5cbbca
1	detail	\\x2caf0a8accc696cc31cda606b0b66686bca25dc852253f258dce63cd5f98ffa1ba9ca48508321f03955a5ad51731a77b3f8775fc870727618fa759cb33451b0736b089698196e8dca1fce29384eaecf8b116a9383377228bb28128187e258506fdb7e067762505b1cffdbe02e8782487c25c6aca7672c3c5fb0dd4a286818e3f74a14bd60885a2f9f512c5555f54a5c48ce2e320ffa170e0a40532f7fcbdcae8ebe7527e743a026551a5a2e412a57970aaea3bcc243b27420f741ad7159fbc15fa5b124de5c7b760bbc51a1c34f5d905b3ef5d69d6dd221802a714e521f2a50260f919cf621c80179d1d3c4a8f578234a1c674029fcaaff6077d6be735a08dcd377de9351ea35a631f4276959d
2	detail	\\xde1580090aa59c6825e0557d14c9bc0a718789b3836391249dd4b6cf6fb4f6a8722af5748c44d21f812fa4d85ec497755e905d8ebd242e01856cac69362b963a0e64d4738c4b017e02a432d0179fc0f9e77d9bbad4576e07e120e797f23976ab039d
3	detail	\\x90e3dade4f388d91760c4c5def4bf9dac697728da4b2eac2794c076f14fb8aeabe3c6e77cec6595c0e5fd11b5a455898c764347d8f46f391ef60020091d75f4b1b31c880be872b5e38904a565abc7775d8f6503f238e4ab9875c8a15cbdd355b13c807f8f55b7b39bd030469cb884f9bb243e41f84a578d41049b4481987b88f26edda54f62af3cca4d112d7f24154c8d49b0418861815276d6f0487e6f8e7748fcf37cd24a1c6397df0228380bac9ed1e91ba59f02a095540ec5bd885833bcc4203bb8ca45f2a4382990a97851df50594a3c92ca264826c737c9b153c6918530d2a9e8a5b2242581307da2e06ecfee2abfbf1b6907011cdbd8853ff4d7acf15fbbea91e3c6bc3f39cfdf2819106ec18d08869a31b8cec2403eec2bc79453c06275f82b0a2e507791d9905bad888ecd68c30b72ca25dc72c2efdc603256537c4bca71011bcba76456e9171c1157573be337f30b2d4ca8317b667eea5c19ba4f2a2d98a16e929d10b29f5f04c3d43bd10d4d49422f16eddf334244abcd4fceeff2227b11e7fa06ba42110cc0546f03687327bd88bc80226901ceced53c8882946b1640aa2b14c80780097a4facccc9541c48992d47ba4014461fcd3af1001cd9b826db6be395070124484
4	detail	\\xc3989ea4e6b521f0b1ecb6f8d4f69c8e03c7b77690ec552f1f06baa80a217dc8cc4e0d0398e0c5f75f4f0239d80c0418162a944a930d8be247e96bf89853fd9866729ce8503c521c127a39757e7547ebb09e62f2ed3d333a7692678eb5e24dfa8667c88d2fc891fa52ef84529f1df95f8629d83f82a16257d700c98de63267404d9e34dd7cf771bbc831a9385300057b40cf8f1743d4e3d33e6169667a2c833958150f453ca333e8baaf0f61095636c7fa5aca38377ab5abeefb1ffb9b1b16422dd65b84afe88a5a5d23f757319ae39b8e8e114e58897311d7d7aabcc9a78d1dbef6559b1dbdf08a50097d7cfabde8df3a8765d557305394fa76699c534d344bac1773e8b9c57fab5685c6be2735d13dbf4ea3ebae4a156b733832ef7e95cafe7f41a1aa2e221c1cfed2c690386902897f9608520169098f8cbf4b4ad25ef77c45530222572daf4532f03ba659b4b3c94313ec7ab1ea22e90e2b27e76e992486664876980d2b1d58093fc82b27b90b966c5bf2898bb8f3f3c52c5fee80ea069fd0d1cb7937a915d182dbda76d36196972555134b405ef58d6036ffb6de7cad807b396dd2a198ca253d1986602a015f6c719a061ad97bccadf10146e03f344beea33805987b71ffd7418b
5	arguments	\\xbffb60a06b47e38591636acb7c434bea38f4f594a9c3999f28d04dc8ad18206e866b1c5e661badfb4d4140feef13fefda1a15d417f67ceb5db25bd8acfd055d4d9e743743401979ac19410e81c4c4e3271c643a7cff98fbaa3e66c72b355014c3a264c14463d11c6672d14f10c8ac1db89084aa264b087c48f6d2c10b2dbeefce7bd238368a8211e6c70c04329ce84461205d35bca8dc08d983a8630475256eaa33f27cd753309ee407c2b4b4546a48f724ded6a8d968325fb4d0824ac72cbfc9ba51df13e53b52b1568b59a26771f7bbfb2f051005e1e037abe61e71b8466343eada03f4333b8d29c61037a6868d4858c1146cb223717ed4979d50bdeb76da17d70abb65c588996c07c9fa88f3129c73a51df6aff3d23a78cabc17f04a9836c9740b5978c0f8fe9707e13a0359eb900fb2bf56b2526433206e23cee02985e19f5d44f27ce1d428614d3aec671a6a9f6c27dd5ebbd55c2a747a7a0fe650aa7d90ab2e070718b2cfb36fb308ead7945b6824ab975a8b66b0ca972a406ca47618f18b4c15bbfe016fb1b449899cff6f7669a56b89c896d19e9cce88d3db7297f38bcc6468ccf88234bfb564b65bf343df5447d54fbd725778b548aca2661b8874041e904f7dc0b1f4ca61a7a16a576ccfe95bfe7572a3ce6df8ff5b77858ef0e8be6df7cb63ee7
7	output	\\x70a696a5cf92e67f3cdad0eed41ab8ef0eb2ddd6e51749cdb288fc896d5dbf2b355e974a34a0f079e2871f3b4d5d773ad5dda09de5c614dcf7bf4070b468b7026273628ed29e979ba64688881afc4a97d31ce885cd91d053f029a7b30c5fec111bae52ae55dc9acb19089c21703cb750c32b9c724a3d32575101fb5fb2293f33c51be3d59d3f2e4c5594f6078b2a45665a161f7a26b05a6326883ecfdc9f4e60582ba9c72942a35c7ca3ee43dd323d46aa8574a161f7a6a9b214721ae6f4ebe52a7ac5c32dcaf36abfc616ee8f9bc24d44715add6a8812be9d25722dd416bf759fadad08068133e61ca26413cd8a4232a25c322bd1f4723756a947234fdfcb28da59716a05dd51a5e08b7f6864fe59f94b838fd3cd2d6a222649526b8da3ae9e658f199da6ab9bc49f678313c71fe2e564fa7027cd687504a6102928adca7ab68e78a87613c49979f57358234d56be21426ee60e78a34a25f79c068f2b1b0ebb8312ebb8d992ee227b5a63b8cbfcd49d1668d4d98e4660cd038c3fc02f1ce08ed49fb360e793a0035c613663df20b3fcdc94fb09d85840efb43b2ed7f0404c8430a2ec721a33d477fe763ab90cc4ac5fc3736e7ebb527fb7ec93f615eefd6e34775fde84f62ba806bc02a34f443ba758dab9b867ed05c332d0066892c8bbd684940556334479581e75890e8e0df8f01775ae43806ebc18c67d55ae45061ce9c5ce9d6894730db07680737b9aedff660393335e1e59f4a3a3d2734d921b043e271f4a97da2847e087d7f6c4765aede773543fb27295bb92ec24ed35c4b5ff72b12b252490fc994a3a0f7aa02dc7d51159a0fb584a8567974f65258ccc41602fff32d59ef824dfe986e94fb7e2e49cad68239c21791ab7a84249cdc83d93c7f2a69c2f50a3d03a2f85eb8b5ebb4d04cf704c7b2a6850fb2e137248dca16b579ba5fb135d1cfd55e93e0025a7a9c2020aad95c18116f5ecb653e9b606ab3f0df8b5a3caf464bc1fb960a912d4ffe1206bbf23bcb408ac385f291da472cc8db1dadaff82a2edaac44ed7ab52e67e309f6058b89e8ba4b52ab78282442458e39ac4c219742e511aface1e81daae01db2bef0ab8b19aae37f9010861911003450d9099cbc7418973c0829c712544383c2f1e8fbcf1934671b8d5f60f73a707b9d1878fe4d4a58504bba37894bd9764effa924ede9a6d6000ca73a77c24978990f888d20fdf33a278de6851a91c50abe992261d4cbaa8d90d3a624fb503d4f2f534f1f5720e4b92801c730296c45a1520ac375740d944c1225b4821cb203517a3bf8b1cc29871c2f548fbebc678d528cf951255d3dfc72754b49a1f1e4a82a988701b0df54c94373ef177e29f77b82df90d04f327e68d98e521630afc6638aabb34b3d2feb6f61817b00e74cf1f8fc15159192878cd6b0cf4f29919ba3bc27857bc1b92136804fbf19f20a891f1b097afa0d3ab7abdaefae7eedd4e4ea278d8c8393caee1ba9a23c9ca0ac775b6e52a5989b841d9696c08858b55e61c48e8ef08b26215eac6b63acd60d1738c7cb501452530b9492a729e29491d71879eb264e3c6c178be2f870a864ca1220e50688a96216519996bd372adef9c39af3260f1e3765b1dd07297b0bba9c0cada79ddb93d748a9d089230601730c2acf405ef184ffe918fcb4d958fbd0cbd7e07cd220f6d65d065832a4cd7660bdbc58400420f3ce2f4f4505e8154ac7cc65b390a0c402f335259087d2bdcba035aa24da25b233c209004b3c7b3ee545d8debec64e7c5b60e807963c10fe5447ccb4ccdbbd31b0438ba10b5f92395620d49b5bd1329f1705c56fee8072421a07522055c8d751a8d961fcb34b5d4cca0e98ecd9a6939093318f8361f65f1c37da84743bd272994de5d08449dcc64298df1eccf16ca219c627ead8daa5f4eb2449d54fa254712b0dec03549d04c1993aacae016ebf34761f997842dfb865175cd3a9ef8868d37db98b105fc255fbda93f7571e05394581c6935870d53553e2f2ec15237a56d22aaefdcf0a1e31b5b9f936b9ea5e9077453b542b25cd3f2d72dbfdd89d4771a21aa572289da432cf30237fc73884f13465b045430714e8f34b72d4e6161d79f70674099d2d206c6b43407c5e0761d1ba828264cdb2f2da030c388fa7d2c010706c7b9f6264291ea6106eab5322b35865909ae4d323bce2ef0e1d7357128376103044dbb89a273f4c634de1a7dd1e3beb862b511c38298a3ce8a890ec4a43c3405548b211d3886822b00b37987bdd481f5a4675e2f609f22b8d9c6b6a71adf3b2d01dd596592b1ff4e12611d53d93e1c756efb719e6715b97bd0b598a9555dee1b
8	arguments	\\xcb98d8199ef8f3a08578d4d17bef28e51226d7de7211018d384e86e7f09c05bd9efcc6a620fe8a5e0ae187ade831bc62745a01ae3da5264b7f0b23612b4a2a1085a5fe8f2e35337e0f3e2f4c0c3e49e8851a0b783e0133cde23414db9fc410fab2c77190250f0c14e051207c0585a8567285992b20f9dddb5b370fe782b32da4930ea11ff75f1cc480da8c4200e295442832add716141c3332ceea556b356c47cdbec7a48417056f9f281eaa93298cc32fa14cec10a3c9829f25afce8dc74a4f729efa57410aaa649ac4e8de25411d31504e30f1f181e714ef8574f1a11b41ddc8da8b710198e48fdd4991700063bc88e96a2db1c21934d20237bb1374f80e463c9164d4bb0bf68868c3939b01fe976583aab1a4dcce38d4acae52e8e6f7eedb2c9dd48c6b4b7eba5ec7185537c5f055da98f058bcf4d07e5a1c1dac49e96257a0f23b869f9ab8e1c0acff55ca15b338627917a700ff946d977bfb121788af4bbd5ac195bf0a2f8190d6fb5f3126313f05ade667accf3943df385944400a939f7840647902d06aba25405115752d7943ffdaa4e31f068d9a924622e42f1d3021232ba60162b85fe96060101ce1a6cbb54ab8fd2ef82fe9af1a2dd48a7b99bb56536b526c142515b0767043e7472115440f86bceb1ba1693bb0dccb294b9bd60eb531b4c9d9d5
19	detail	\\x03c2198d4efa002eef7c103c835f99b3dc3a8827b600282b0d048e3fe0c76f05fe3ad56575054b2320392f3cf3a318eae1f437aaab68b8b7c76a7afb4281673221f236bd7a262d28f5faf9bd5faddc38aacbb55003f55db9d752b1432441249a0109995807d0272d22d9cf5a6a2d284c9ccb8798aaac3d38ce59c585f70ee2d29dd3b00ee04011d3cad3d7ddf40d60596c434b61215075854071ae58995a94bb565703acc9633350e40c3faf4c0bc3418b3f2059dc8c72b98c1f7f6b3f535e99a7d9bf29a561bc6e4fe2fac954fa954b3d49403803234aa79b42e0b23aa88e53979016cc6bac1c7771e8aed99928cbe67a191c9ebcb5e4867fae972a0503a97efc0e91e28fd0605aba8a8d4f0aa7a408318b2b33bef8cc4449e489770cb660b2562c2eff85a6932fbfac62a1ad2368211765c41a3b34dd4c259cb901528a53d870a555f5928c0bdb2224c4653e725901208e0a9a017ddbd26c4ae35a2ee2f5e7eb3ae9873d5ac58bfca53fa5a5b00caf485cb05a1e78ef57c367ffc12f9edc7a2302ab9717b2b06d7bd542288a231becea489f4eb04abaf0956fd7960b6c6327ae4b8af8233d6e08d987acf8432c03ccde93b13eb49068b173437f8b7f166028b2882480deb7b71af07f0a429faef4
20	detail	\\xae80c9f5dd4669536200f5468c159ffb9c45ecbe6bfe1ffa3f144925ffb18cf248911532dc1919579b539369b721cad85f0bf6c0f68c950ce093a9e3df30accb3cd0d34414ca7df7b2f6ded3037ca12ca17abc2d7f7dd9ac35334ab4001998bdd8b36e22350787eb7273e00953d673af05618c1b6939a55a54d563eeb566797edd94d5d1dc22af18546de3e7823810ba6bfefe345597bc31a8ae1c24582baf8e0451405e00abe169a61e1a3949df8a2c0b2be66f7f93e99ddde1e8e12f7328eb1f3164bbd24f9a1aa36c1e42657cdad533a104d9be4f8a0e97101dd0c18d18e21bc14517b31de3ef45e0fd2958d9862ffc42249474966e04dcee9f18a484f8d4d2225fcd6b12f3c1ad0369b994e16db469c59d2f8d137860ecac8f57fae0c40dfd92999bff6414c589fc114c68fc33b6205ef288b3299d4632585bd225d0354703381da94bbef87d0f6d934f871f83171b7291b6cebc3db0c075f43edb940b63379f511db54d5e972181288d02ea85920dd09171d36afa42ad6010e62cb0da39e95893fb7e9d9db1d3911ba68207f8ae79e256f23674d095bee87300479d5bc2a47d2c7ad6248ffa31e82758ca8d066020aa341265f502f63fa4a6f58c22f3e78783dcd8bf7691350ec6f501e2d728c662f3e492e15fbfb3d842834e3a2c3370aff54803bc8cadf7f93fe8e0e55911013c89bba968123088ba3ab3ab5043a8e8ca1dd42dbe99a5578b800bde826b10a54236ecda0d0d3b13468186b6c1ffa09943a817abf6033eda9bd55cab987bbab4f517ab2debc7f9d5f4387e1a6421bbe589b7603471df362e25400fd278614ba5de5b1983c18f6231cc127b1f07bf0073489ff939898bea068e01ec8dd1a9aeac66688044656a02a026ea0ce2f62a76674abee83353f08cef13f9f5e7e68d839732dd606dc047cf87c161c9838252b40f4e0d80d0863b7ab5b20f18ecd1b46ddb05604648a8cb116ebe2f36f9581af462fd783c51b34cc71c5c7bb25890eebfd15aab9de23efb03413722346f03de8035d573b74b96cb821afc8a14ea9ab5e912015a9e1d5c80e266b3e7ffee9300c47247f6420a96fac122c5d0315d06112e83ce2ceb5354f0b8f014dbf2cf63720ccb2eaa1336975f559628e5531ada5078020a75bf71ee5924
21	case	\\xd5b50af17f0edcf48c0ed018f90fb790964ab5b4ef68e31c16c0c9e5c5416aebd441155673bac824d5aae081748df71cd8f7355c2318415107216e87bc77a297b38e13c3cb5d6e1fc83e2c5079fd68759d4d44c6dffc4e76139cc0ff26fa8264a05d97f215b78fc705ca14c69f7b88ace8b65e22187037f77a9740e20ada838bf1ce4f33a285859510d86831165ea835ad3fdf5de32a94019b6ddd9a352b8cbb94734363886934eaf1f52118480fa3d484cfe9eecedf4246e6984d17d1f280af74c3a5987169e9cc93de0f6225621b3bbbedd4a40c523bc2b5683f86ad2151dbb252e57dec5a17c626b91f3897d7dde222487290cb9c56e41e179a10e2a0237f09c702c87684d172ea008888a9cef42c2532f9b9b355adda1ae0da78dbf8c799726bccc1243f50dd8e95413ea9a3860cb62a0f97d38664642d5134a7705a2012298b51d618bc3ac3f5128872e5d948f9e67246474b5329a549f876db6e0cca515ed4168ba56b776796ec6ef7722504a5d24633b19dfb0e8273f373f5b0e552f98044e924efb28ba52657603fcecc4ec16be583cd513c6b7f1c19e433cf756ae0fbc4fb4a7dfffca78f07dd6dd46ea67cc9ffd127f936890341dd903fb567d86c5fe20813ac3e3676184cfedc44da36f0126d2b3864d8570010186adb174c4921fb6ae6e0b66c33c1153aef29b3d2c06a101c6de9b41c8882d2dc8e68458f2aa296
21	report	\\xc6f4ac88be579fa9697e4e99ef2e78c6add9ee2cbef5957af7db1641eb36af4e534e6c24b90fd66666369214df031dabc13b10851a20a1f36b8005b1e8431d2cb61c5909305a5a8eba49a90d23ee319a0afedccb4f23794bbed332091001915db332334af36e58fadb0bb5dd69f51572bcd82d6f0db6c8ee365590dbb472af71edd64cdcf7224c3af75f9bc94006785c5d7b6a89497ad46daedeb9dec8ae48b45750479552e0b6865f9f8bbe6f4a3523a66ccc89572c55beb6a1cbee5539a0e5b25c8c4064256784acf6b36eafabadfa869477982458f7f0592dc6e6e74c83c8050ceea5d6fef1c74f0560988ec91f7d867e552815155fb05c516c5f9ba42a04218a88189e73f1cb598ea7b6dc30015d7dd97dfc77833680ed1e93768415a20df6c3daa80b6dc68cd93586487cc4b4954593cc088d8bf97af58f5e1fe72d29527897b39bb3ed05ee21483fa6a9adaf0d20c2245623b2dd8f520dcb7220edbd9706f1d3b957d5cbbdae5a040fe2356801d4550ee2e5c01cbaa0e3d7806c9c88d8a6abcef394f58d130bbe2dc3d11f9a2032fb0e9f122ee16b0697c83df0ea4b3b92bd380934fd14d4259304cbb52b7853d6b37b97b4b07419a161d3ac8f1b1c4256648912cbd3268760bd0612823c7d3188aa0da24bd7963c3c1777ed9572a0130a7c00c019b9efcbcc12f2424b02e60d4287d010a947862b3fa4c3c83aea77a2fb259394988f702181b760e59b1755d8d9a0d80fa6e0cedf0fc5b1328dc4245d8b5cc58255a79bee13786c61bce09f100f8f233189135002464a3a3ef7cde4963fc14fdab1d947ab756fe9c39b8c7ead0cbb1ad151c37a421c8bd766a40081a5dbdd2bd4194f871dac8a86debd6413cefdaccabcbca17a981ec84bf54e98e4e466631a143ad8163186b0deb7c6c9a23153efa306c6533013bedbb0d132be858605ff5d0a651f3e4703da5d052e337742c35cb6826672ccacd275dae4645a9207a5f0312f463c0fe72ae1f8254270ec8705c22a47a4643e696870252aa2be
22	detail	\\x9cdd5d224c1b3426ee31ae9cc096821e6a53734242016e04454464ec8a74df7551818038ba94c9aead779c0ee28e1d327e54b9eaf59704a904d98a7a3988eb338d93ceae7c0ed91bf1e162fbcb5f87cccf1ed8e386d0b9397251fc01b313c8c1cedfbd496218ba2be891ff0cc90f7348c20fd0d1f57ffadf11bae64882ecb0c3612cce736778be305cf5a3bbad16879b1e378ede9541060e23550cd189187d1b95bdb2a9cbb7b2fed1c5000d7c08a28c68e9e5a924db65c510d01ef683ba0063abc661948945b39d6d1d1b99a2e549b3e8baa219c0c95617f78aac3067e5312024e733a8f62390cfd3e8f74c444b007ae40e35a19f58d7dd031ef5ebb8b2dd3f4c2f9615fd4aca65e87e2067892491fd1c0f9e7125b6e1c4a81080d7d517a73f215574bfdf8fb9c501ee19c66c9feb7a5a3ee90ea01974d33b2724f687b643852ed7151ba9a889f0225da5746e71240ad209b7e59c4ef755d1f81446c2b0395be2ba8d88d227c6e56254dfaf67ca5af70b65955513d074f02d821378be20727214cf5ca98f8c2202630d49a2b0898b8a642627f65011e0a621d9f9c021f9c292ac273d642130dc77e2fe20d63ae41f89cee733c056726f885606aa77ff468712c602db879fb90ee425a834cfb1f7dc13923b8c51255e2431783b41d97e95c462506d9d0626c737c4778ffd551f141ca1b4152baa5e2f76fbc2baf2a26a1caa8f08e2bab60e8d131f68cf87df5ab7ba545cfa5e728a1285d1bc5b40048be7edc4f80fdf61d2ae2af861b45ce5f49313f11b37076ff09fbb0947c03eed0e538fa3394e92de5881754f7616ebcd374333a6b31ebe0a063b7bb6fe44b31b8b76a38fb0100db464a9376ebcb31c068962067dad1de27adcab5a88341207a70468c1b34525a229cd32f8fc007b35532da88ec939d3e8183b95ebbb5a7b8fb93c8931e94ff216a483c9b98acddcc590cc5c2aa1ef037ebaa5319a80e6b3af758bc4a122b93da31f1826a8f4fc8c9fd1c0ec41bb216a8be82b917dbcf9e910dae5710b9085c686b739cc72f1bf1f028fc64c80cb49923cc765b18ea5717ac55e3cce64aa3428dfd9d643a5f17dfe8f564400f5e81aa6ea70ca41bb87e586b0eab3d3c18e9f84bfb4503551eeda739af836c2359c66cb10fc9f6b3d8cb8febb43044f9ef98c47d4288a4eb0ccc3e39361632107763c177c8ed6d1c95edce4e1f25a8935879d59131f55dab3b2b8daf6efc982d8303d8c1c65b78ebc7d2ff6f1bb4d9366b11ec87d74175544210a84b147c3efde534a556496430848bbb3a1c5e968672af550c4618dd917c32ea2600f17758accd0c99587ffa3d218bef48a1341ec7b903e3502dcd8b1c39ba931573cbad63bc7e7142d23c6ddd227f284e05fde182fcae70abd6ae37fff1ea21d5bab99180cc2f121c7208ee7984a4bd0ee192f2026e9b8327b7e9c26f417ad63da7419ebbf7a865c1c8e8acb7749865497770dc7f23e77c7c2a74efff866a79f386a3e80c4703dd63cb3277ed0a5bec10014ee7729ec0c0be568b25261120fb5030b92e588cdc8a19ab04544b470fbe5270ff796a04c43330a341ded6cd4bc85ce1266a1346fc4f2c992a6212f08e4dd849805005cef6e67d11c2c70b7d99380b12afe930fc8e0cea5e7c089715d2aff2310a9c00bd6b5af319388096ceea0219720c6728d8e2c5ea3e0b1f9cb836c0cac17c4d6fd4f16c4975a8f71831d2bac5222e39eeb4321b2472c53e2955ff440dcdb3b103ed95875a51ecfd06bd69b03367584fed1563f1849819cea6d79b30be7e791311d3adc40902b69aa4971dd0e302f4dfd001f9873cddaa108d6c273e7f3baaae130620ea2977e3672077d5a296ee31f96e495e47cd0877f9067246961760849ce17972690de725065eabd51d9259043c1e45c466712fb8968d465e09e3c10bf42aa24774f966b0434663f50c125d454ca1945e7cbad44eadd47b726160bb3ff39cb97af8e734cba594d3f513bcd47c6c5832cf938f8bac8f4b0ae344020308f05d897ef7d7df8885ec1e5bc1eadbc52135715d94f974b14530f8010c258f026bb03655961c2308f48ac2d543cf4a8df45eb8c00d4fcdb055dc30b89bea1acbc99ca07edb90eed993994e93ab3aabc39a58f4cde73d8e897ac19c2665f40b0af83ffb34be758c781967841ceadd81c6dd143761406c565bcb6710fefd8ee20c75ff78d17e63198f809c3c6c3ff619dba7c39ce16519a3b8e8210c4e7a0bf86a1ac63d32a462f97743d898be6c7b317ee7995dec8a9d159fb642939cd497586bda9611ae91b73ffa488ba5c3b148fefe9b2b1db6d4384714ef358166a54be6fa2fa53ae72a47c8d163966219e8ffd024ddbd878f34fe2272b2b8d0121437bcf2d04bf5a78a9ed8f6a3dc3a08b32fb06b02a0ebcf62339ed5721ba2cfab29a24051085a8b8a8f2816bad14eaefd0c761bead3fb174bfa1b5e0bd4175ee9831d3e7d29c58dd53cb12dfcdefddec09a741f375da441049fb8fcd8b956626aa80c16c3c1ba36e36c8992247ab11c8349cee198964fe7bbdd3bfba00610b9ecc811861e975cd0dd9473b4e0a23f77a551b9226e3d9605728b12eaa687189f89b8f529accd24dd5c56e523c4bc829856a21b1a184638c9c3aa325a9047744d1cb4010f84b52055c2d5aaba66015f97bb0936d50b9bf20e168a2647583271a3457d382e5b4714b5149f370b421502f45c475795ff55b25e42c0fcb4a59e5afbc959f720c750de8683842f5460f5bd3a79e1e659f18132156b6cdd0a6a0ea9f4567ecb7c0f850656a270aa49113ffef94148d458b13ec0cdd2ee29d33d958915d0ccf776d49f23404292e2984efb28b18196a12ac0710b993e777ad52a96ff16ec326035da8dced3bfff7cdc5f0f0060b249df69d2e6e14d5f5e633bf69c8b8ce8a80debca0578732a86f7b3a8a18ec571e1c40ee891bf53e06aebf843f288d68485dc2b27cd1b10b1356358d3b61377c3b94200e62f0bdda9b9f6a043dc9da574156b38e1ebac424c1f2b5f9f89fcc3c29430d5efb68291b97b5377ddc59c06293d11fd731d6f61eb31f05170268f4dd48acf11ddb7426354a268f17b83bc816cc78bb97bfe6cb2235ca3d7e5b0a958b7c12f06efdcd6f8f1627bf6855c04023e117300763c67184dcac863331880aa6bc7b346d5818f00a4b7fd51f0b143596d0b5fe7a257502cc5c3e56651511db9deb27f96a18035bdd0591a4d3dedc5d2043bb32b71e3068df3c05a6e6f37a1fdd23d5ea6e82c14eaa7c0153f8de365c29f57b51a6b75624ce1b4d5172486043b60e65485887b63f600696da64f637412b85590422f8966022960b2869c9d7f8c421ba0bde17d1a35c5dc76060e1c60e47916a238066ebe054539ca767703b919d14a6cb5b52da0087568360033f8bdaaffe6b17f7606a61d42660fdc55bea3da0df1a434ea6be6f0d4a3fac0817a667f65f31ac4f92b6777197861842118ccd866a664e8d0b6651c875505875aac89a1a95796204d26f28cb0bae10648612b17d43ad89e9c85c7faff28c0015ef0bd5acf67817abd46a31ab5e4ea5954989d198f372a65fbda9da6bac068873ea2db055b7aa5ec9658f8b8b5ee5f34a95c0acf614d6139b003766add28d963ee62041b5554d22807746a2bb6897346f00d9ef7c7a90e4b0b29fc1c32a4ab7ca1caee50e623970da16e8757f0c4486de0a2a66d6c51cf797884e51f39c0562e72e1aca08
24	detail	\\xaed2b030554cf113bdda6298c2c3cc5da9815f6df5b68822ad9eb9453a2d025f06afc7e5e9a8e9c1da7a4979af5ad7f87a79e035f06e943a4bcc6634c2c1fbf33ecd22f31e125824f8f249eff027f4f091a846bedcc5d7312aabb5846d14a7551efb2dfe9d6a937cbded2858ad62d7d8edc521e1d2580b09da9a1462af81ab6043e20b17f2f93fe61c07e4f247f0d93814ce34e33172b8e16e162a8a72159ec5985361fc313fc39cbfd148bbe225b4e6e19f29a5cc2bbfe1796cf93714c66aabfb32c4ddf2b5f12cd3919f4dcbf533e1f627912af9cb075b392441fb0cf59915703bbdf5c1fcdfb2ec4755a0b1513ab9b61de3b893d2fd9858286aaa82aac1123715
\.
COPY nexus.entries ("position", hashes, trace_id, "time", kind, leaf) FROM stdin;
0	\\xb8d235026641bb425809ec7e8af5ddbfc17050b91a0c558651382e00ece4942b	plan-ffba10741eb6d193	1798743631350	plan	{"envelope":{"actor":"checkout-agent","detail_hash":"21e24ee7402a144aa83001e044715565214533fc6fbe1477981ae089594fcdca","envelope_type":"PlanStep","signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy","signed_digest":"250039093f2b4c21c9c3a4e6f91cd603ee70109c2a0cece5948efa95906c4f12","value":"OiAe3-dliEcxcDJcmCTbUUOoU8Rh6WYlmZjw-5BI-MQINuktKG1dLoCi1p9fhZOTPPjnwymVDzfTK6PoY0OnBg"}],"signers":[{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"declared","timestamp":"2026-12-31T19:00:31.350Z","trace_id":"plan-ffba10741eb6d193"},"index":0,"parents":[],"time":"2026-12-31T19:00:31.350Z"}
1	\\x64789fa04ddacf6491c5942c4ea55af8e9466b275c1def30b99cadc682126a2efa0cbfa488552858030087fc9f17388e0a46263dfe4dc9f74ad4ca3c5b3712a9	plan-dfd773262bb028e7	1798743631352	plan	{"envelope":{"actor":"billing-agent","detail_hash":"25ababe6e148fe358c00a026a1172c4e23aff4f31eb95c60c86f9560c9323199","envelope_type":"PlanStep","signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy","signed_digest":"d72cb273ed3ea1ec5b1f64b1c0893b55f5f5d8e6c2a4a71fca36162a532fb8bd","value":"z6c7kAFOkeZWY9Zx30UoHr7C7svisA5e1_0Nu1yG8fVXX2rfHVy2rmgKw0P4w-2XC-AvFkonn4q0jK_JOjRMCg"}],"signers":[{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"declared","timestamp":"2026-12-31T19:00:31.352Z","trace_id":"plan-dfd773262bb028e7"},"index":1,"parents":[],"time":"2026-12-31T19:00:31.352Z"}
2	\\xf4b1e822acec230b77c44f4fc8dd3f219a12f5117d79b2a9a120e9f738369c3a	plan-dfd773262bb028e7	1798743631354	plan	{"envelope":{"actor":"billing-agent","detail_hash":"1bdfac4f20f102c525cdaf5c8626a9193570841be4f029c462c5ed7386c6d2b1","envelope_type":"PlanStep","signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy","signed_digest":"92bf7a65083959f15bd8776eb8dd75a8784f05d98c28122bf1ea47b083671c3d","value":"Y8m7oiNLZkS9scLjY6j0R4musD_mz285HnVK7ca_TuIkizfS2Vh0PnjxvQn_DTjR5shi7FKS7rCQPJTMGPqhBg"}],"signers":[{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"completed","timestamp":"2026-12-31T19:00:31.354Z","trace_id":"plan-dfd773262bb028e7"},"index":2,"parents":["64789fa04ddacf6491c5942c4ea55af8e9466b275c1def30b99cadc682126a2e"],"time":"2026-12-31T19:00:31.354Z"}
3	\\x6115477e40570b768743957804f0b19e841827d0995ba2be99b76d805b19158a78d2e6248855a3476c54d224defe4d31430466c1089095dbcced2c36792ea34917c07eb155bcba9140df1832314059925211a3307afa40bcc0cfa86308a55de0	plan-ffba10741eb6d193	1798743631356	plan	{"envelope":{"actor":"checkout-agent","detail_hash":"1d848d4c88bca81117447e42e9d996740189040ccc005b1fa45b12a1b9efd863","envelope_type":"PlanStep","signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy","signed_digest":"3a88ac871559b9e0c3bc478146d624fb90f9c42beafe07cd0b3a5cd2548146d1","value":"-97MM-CkB3ijtp1UFBRUDnRnvGecVHPV4dkkM0L0gj0zieZxI8h82nw-eTvz7INuHoGl5I9migFfYjTWFwHyCw"}],"signers":[{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"blocked","timestamp":"2026-12-31T19:00:31.356Z","trace_id":"plan-ffba10741eb6d193"},"index":3,"parents":["b8d235026641bb425809ec7e8af5ddbfc17050b91a0c558651382e00ece4942b"],"time":"2026-12-31T19:00:31.356Z"}
4	\\x0ca7f10fe8821be1abad32c6e13c7f1ba40d2b626661e10e677e88b0f5f645df	plan-ffba10741eb6d193	1798743631358	plan	{"envelope":{"actor":"checkout-agent","detail_hash":"c86e02f922822a66b009aa7290eb8395617a1c34516f50fc069c2454d00f42c0","envelope_type":"PlanStep","signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy","signed_digest":"2dd6515c3a02f06fb0f41ba92b55da476e1f55d7a27288f3fe7ea3a724922306","value":"4k9yg9gl8Ks3HUGSX_fILZhE_tVWBDwyfRuJ9aHnyuqgOt_2Zf27RWBZZHrbkFHtamAulmzg8aZ2yc0xagzVAg"}],"signers":[{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"acknowledged","timestamp":"2026-12-31T19:00:31.358Z","trace_id":"plan-ffba10741eb6d193"},"index":4,"parents":["6115477e40570b768743957804f0b19e841827d0995ba2be99b76d805b19158a"],"time":"2026-12-31T19:00:31.358Z"}
5	\\xbe01b50c022728e4b0a3eb22f5a79ca57929bca05cceeef3d214f2734cfd9e52d012f14781d3ad67070d1535110f9b19803e2dc86525a281ffa9bde4e65eab05	urn:uuid:01a2cd79-a611-73c4-a732-c6814448e97f	1798743631377	intent	{"envelope":{"envelope_type":"IntentEnvelope","expires_at":"2026-12-31T19:01:01.377Z","initiator":{"did":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5"},"payload":{"args_hash":"8ed7b8423688a9dbff8d27d41236c3e9428680220926d8936843bd513743860c","nonce":"4c7b2a9c51a99873c2d447daa3523407"},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy","signed_digest":"201810db335c8020e0c0273bf2c8dbe6d8ea405a50411c0aef103fc16524f428","value":"vwj58Z0lHfvu5lA0Mr0CKAY3dv2OFYRUU6n7w-85Bj7by28Un8Zs20w7MENfy83zqFPR4L2UAIo762ifVnrSBA"}],"signers":[{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy"}],"spec_version":"nexus-1","target":{"did":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5","mcp_deployment_id":"nexus-64b83a","tool_name":"verify_answers","tool_schema_hash":"cc3e8e0830e969f7bd433dd6915cae1113e94ce6fc7a59979b0726aa27c33a9c"},"timestamp":"2026-12-31T19:00:31.377Z","trace_id":"urn:uuid:01a2cd79-a611-73c4-a732-c6814448e97f"},"index":5,"parents":[],"time":"2026-12-31T19:00:31.377Z"}
6	\\xe3e7c2ce3a0634947579048ede4787a182809949802fcf398ec72bc268ec8b8f	urn:uuid:01a2cd79-a611-73c4-a732-c6814448e97f	1798743631377	acceptance	{"envelope":{"cost":"6","decision":"ACCEPTED","envelope_type":"AcceptanceReceipt","intent_hash":"201810db335c8020e0c0273bf2c8dbe6d8ea405a50411c0aef103fc16524f428","policy_eval":{"agent":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5","grant":{"per_day":"10","tools":["verify_answers"]},"policy":"7402d93169e9f558e1f9e719e91daa2de6cb84a6036642a4de99e7a3ab5fe32e","spent":"0","tool_schema_hash":"cc3e8e0830e969f7bd433dd6915cae1113e94ce6fc7a59979b0726aa27c33a9c"},"policy_eval_hash":"1243115c5ad2326b7ddaefb2cf567140b3e46347e343e5ec55304093da43eb3e","signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy","signed_digest":"4ee0a630fbb4c7fa40cc64d81f6b6e89e6ad118c550d80a0c576edd42c74a7de","value":"BFP_o09_BMNvEwEQUy2rgl5mQQnvZdqwXXSijpFZwqaaiCwt5HMhNEELCYmytkQRWWeCmaB1-kNtkUTipQsaDQ"}],"signers":[{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy"}],"spec_version":"nexus-1","timestamp":"2026-12-31T19:00:31.377Z","trace_id":"urn:uuid:01a2cd79-a611-73c4-a732-c6814448e97f"},"index":6,"parents":["be01b50c022728e4b0a3eb22f5a79ca57929bca05cceeef3d214f2734cfd9e52"],"time":"2026-12-31T19:00:31.377Z"}
14	\\xe41a083220e3931260e1abfc24f3ca4c9092803404e5c74abdf366c59b80aab9	urn:uuid:01a2cd79-a663-7783-9c43-20f7305891b1	1798743631458	registry	{"envelope":{"actor":"operator:local","envelope_type":"Registration","facts":{"agent_id":"6a6bbaef8475","note":"comet"},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy","signed_digest":"70cbaedbd412747570f4c176fbfb0f9dd50218e04bce5591c5eaa9c5611bbff7","value":"nm8LATuS9lfHjbf5QKIFTEptp5ruGQUTijb106Nz71Z8Y6qn5VcWSVgDA_L8UL1Wpz_GVSZ3-jtL6SzdxHbnCw"}],"signers":[{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"registered","timestamp":"2026-12-31T19:00:31.458Z","trace_id":"urn:uuid:01a2cd79-a663-7783-9c43-20f7305891b1"},"index":14,"parents":[],"time":"2026-12-31T19:00:31.458Z"}
7	\\xfe3f03d863f3f03725b6727638519e48337eaced6cf42e58e5e51476b8233ed76bf25780bdf8f5db591649e6ca7bed57ac1ea22f669ec2fe63749ece759df68601047f613ec1c32288bd4ae2846a3a6cbe10b5fb22465496fd537d8e8cb0019e29d0456c714adb40237d70a06167e52882aaa27948137e5b84e4517a8be4d991	urn:uuid:01a2cd79-a611-73c4-a732-c6814448e97f	1798743631383	execution	{"envelope":{"acceptance_hash":"4ee0a630fbb4c7fa40cc64d81f6b6e89e6ad118c550d80a0c576edd42c74a7de","envelope_type":"ExecutionEnvelope","intent_hash":"201810db335c8020e0c0273bf2c8dbe6d8ea405a50411c0aef103fc16524f428","result":{"output_hash":"dc8da1ea125acd33a1de79c2e891daa1d73b4a9b98fde742a9f9ea2f9622a1ef"},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy","signed_digest":"ed764fd246a30042afc3f1b9120d1dc40c5f24848611f2c2443a09b651306d1a","value":"kVf76VLzrFO_VmG9dliOiweFZ7SPUrKv29MhzGBYbigucdViXWNun5875XVT8AePD19F7QuJtV45H5cZjX6pAg"}],"signers":[{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy"}],"spec_version":"nexus-1","status":"COMPLETED","timestamp":"2026-12-31T19:00:31.383Z","trace_id":"urn:uuid:01a2cd79-a611-73c4-a732-c6814448e97f"},"index":7,"parents":["e3e7c2ce3a0634947579048ede4787a182809949802fcf398ec72bc268ec8b8f"],"time":"2026-12-31T19:00:31.383Z"}
8	\\x023d872a45523947dd13a5dff1af62d457827d22c811782a00ca775229cd4d32	urn:uuid:01a2cd79-a619-76e7-8a88-6f1f3d768ab8	1798743631385	intent	{"envelope":{"envelope_type":"IntentEnvelope","expires_at":"2026-12-31T19:01:01.385Z","initiator":{"did":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5"},"payload":{"args_hash":"a76d1e6f1707f15490941dc41d8980c22cb5416b4bd8e81c5d9f2a12eff719b4","nonce":"4eb52bfe1d43aa619f2c18100ec0bd20"},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy","signed_digest":"e3d1569f8fdee09c1153e4a79d7ea433355df2dc944b2fd555f997908449a1fd","value":"4c2qtVS9otk9xMjf_HalNxU05UWqea5--bkg1opeE4uWnEAjbKZk7J7n4rR_zofiquc2SCAsZmeaH6wxl9NQBw"}],"signers":[{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy"}],"spec_version":"nexus-1","target":{"did":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5","mcp_deployment_id":"nexus-64b83a","tool_name":"verify_answers","tool_schema_hash":"cc3e8e0830e969f7bd433dd6915cae1113e94ce6fc7a59979b0726aa27c33a9c"},"timestamp":"2026-12-31T19:00:31.385Z","trace_id":"urn:uuid:01a2cd79-a619-76e7-8a88-6f1f3d768ab8"},"index":8,"parents":[],"time":"2026-12-31T19:00:31.385Z"}
9	\\xfa9e286f60c72478cbc3ba4f7f2e3bcccd02fb8d54b85f1c5be77833d64bab534cf9a2043a6c60e08c5afda55c114e005d477cb85ffc5fe9f11c3f8bb2238b03	urn:uuid:01a2cd79-a619-76e7-8a88-6f1f3d768ab8	1798743631385	acceptance	{"envelope":{"cost":"6","decision":"REJECTED","envelope_type":"AcceptanceReceipt","intent_hash":"e3d1569f8fdee09c1153e4a79d7ea433355df2dc944b2fd555f997908449a1fd","message":"the call costs 6, and 6 of the day's budget of 10 is spent","policy_eval":{"agent":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5","grant":{"per_day":"10","tools":["verify_answers"]},"policy":"7402d93169e9f558e1f9e719e91daa2de6cb84a6036642a4de99e7a3ab5fe32e","spent":"6","tool_schema_hash":"cc3e8e0830e969f7bd433dd6915cae1113e94ce6fc7a59979b0726aa27c33a9c"},"policy_eval_hash":"1752e1427486fb9c42cc382911b670ddaf3e9c6b5c53a67e18cbe81ca953dc12","reason":"over-budget","signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy","signed_digest":"17c23e8d0cc5bf5ee8601ccdde00d007f5c8084dd026d47175013a69b6ff5dd0","value":"0y2QSfs8jeHc7DSy3WjriLkZVup5y03RF4cvSTY2NMYcjx3_ZwRZVcxKuVGXIH89p_2sI9Lr-6MlfgFyKd6gAA"}],"signers":[{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy"}],"spec_version":"nexus-1","timestamp":"2026-12-31T19:00:31.385Z","trace_id":"urn:uuid:01a2cd79-a619-76e7-8a88-6f1f3d768ab8"},"index":9,"parents":["023d872a45523947dd13a5dff1af62d457827d22c811782a00ca775229cd4d32"],"time":"2026-12-31T19:00:31.385Z"}
10	\\xbf1003641ea07a3fad922855deaa12cbeb3588c63afcae1d12e888152698dcac	urn:uuid:01a2cd79-a62e-7189-8643-f43b7e527a35	1798743631406	registry	{"envelope":{"actor":"operator:local","envelope_type":"Registration","facts":{"agent_id":"6a6bbaef8471","note":"atlas"},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy","signed_digest":"c37c5cad25fecabdc8be306ec3ac108155a28fe342d44e5ae2f189b97a3e8220","value":"KQDjEJ0uTjqtVyiRFNJHxnXKQP_NQQqw_8ruv6ibPQsxev3rQI92ec0N0apbtgMXuyf-GZ1k5dCLiJbbj78eAQ"}],"signers":[{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"registered","timestamp":"2026-12-31T19:00:31.406Z","trace_id":"urn:uuid:01a2cd79-a62e-7189-8643-f43b7e527a35"},"index":10,"parents":[],"time":"2026-12-31T19:00:31.406Z"}
11	\\x84518664a0ef82ae46ae884abf8f548193125f96e6c22d49202b871c2dc5e13f776ce31be372da18c4d9ea5078d5ea1fe865d48e2090834213a2dae551335f7a24690358b4f8fa665ec4dabf59dbbcb4b4d6e5a50bfbc7383e79f1ab5cf92ecd	urn:uuid:01a2cd79-a63e-7605-999c-0d5ddbc2e50e	1798743631421	settlement	{"envelope":{"actor":"operator:local","envelope_type":"Settlement","facts":{"moves":[{"amount":10,"kind":"topup","party":"atlas","party_id":"6a6bbaef8471"}]},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy","signed_digest":"7065f225d4594531f1ffd8dfad229e761ab5ec0492963b600c8cc0a4fc3dc5ea","value":"S0iH0qJcXutSyEw-HC38gDznaxL7tqSzbh_lWnWYDltBy2Pbdca1V91DclvlrUxnTdmXpSU7KYixENNaWg-ZBQ"}],"signers":[{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"topped up","timestamp":"2026-12-31T19:00:31.421Z","trace_id":"urn:uuid:01a2cd79-a63e-7605-999c-0d5ddbc2e50e"},"index":11,"parents":[],"time":"2026-12-31T19:00:31.421Z"}
12	\\xd4e061d5d866b3717490523b77868518f5d9a9b8ce530fd621f9afc988fdc066	urn:uuid:01a2cd79-a64b-728f-b9b5-db584ad39406	1798743631434	registry	{"envelope":{"actor":"operator:local","envelope_type":"Registration","facts":{"agent_id":"6a6bbaef8473","note":"birch"},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy","signed_digest":"96e5a2cb6329c7418a8102206d26c78fbb732d2d9b953c0bdfb9e1c21d8acabf","value":"vEkCz-vvBltjwl5mqnAg7yjrv6mMQVIOuX7SOcslXY7y48AOZGP-0Kvv3pXf4WAwDvTwzxBl5boaoNcKlAdoCQ"}],"signers":[{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"registered","timestamp":"2026-12-31T19:00:31.434Z","trace_id":"urn:uuid:01a2cd79-a64b-728f-b9b5-db584ad39406"},"index":12,"parents":[],"time":"2026-12-31T19:00:31.434Z"}
13	\\x7485206a018d9b0ab8d65d9e7fc49327cc48fc9eae563c1f62fe817183fd64961b29ac288719ace0e419546f4576d35f1fc618ac4d91452473ecd13e2da9339f	urn:uuid:01a2cd79-a656-7450-a518-903c079151cd	1798743631446	settlement	{"envelope":{"actor":"operator:local","envelope_type":"Settlement","facts":{"moves":[{"amount":10,"kind":"topup","party":"birch","party_id":"6a6bbaef8473"}]},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy","signed_digest":"b0c055f48392e837064856507783248b190c812a967e0982d5b7524a457a5e09","value":"Up0TagBtbbhgYQd4HqBww2I-yZLtJG_ZFK6oveCJmwr7CKE014SZMYnzyz2YGv0TScdToQAdyPYgpKGPvF4BBg"}],"signers":[{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"topped up","timestamp":"2026-12-31T19:00:31.446Z","trace_id":"urn:uuid:01a2cd79-a656-7450-a518-903c079151cd"},"index":13,"parents":[],"time":"2026-12-31T19:00:31.446Z"}
15	\\x19867d60c06de1376a22b10f0e9e21be4e93eee74eff9d5e26c66b2e8d83e9ec9bda13557bca77bfbc9a017d2ba06404b9e744f1fb0aeaefc507eb7ac6c4793ba178113317ae688f42ea0c3337767e6cab734b42f11eed115eef8fd603ec2d4b0699997e5777de5d683d41cb8e8fbbc4f817265cf68f77d005dbcd3984fe142d2194f90ff10ad79908f957aa651786941a08da4023180cf6a618bee4210b2e42	urn:uuid:01a2cd79-a66f-7681-8fa1-ba0907cd132b	1798743631471	settlement	{"envelope":{"actor":"operator:local","envelope_type":"Settlement","facts":{"moves":[{"amount":10,"kind":"topup","party":"comet","party_id":"6a6bbaef8475"}]},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy","signed_digest":"8cb63a5e6b621685fb2fb086cd40adffd8a54078c1bcacf579a2bec55ac492d9","value":"q1tl5wMF9RyzBRXLse4g09P9gmbkVV9gorMp2k4B7kgstQ-5Jb7caFzHSyL3kI8xQrujlJX-t_Hfd7QFWPWACQ"}],"signers":[{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"topped up","timestamp":"2026-12-31T19:00:31.471Z","trace_id":"urn:uuid:01a2cd79-a66f-7681-8fa1-ba0907cd132b"},"index":15,"parents":[],"time":"2026-12-31T19:00:31.471Z"}
16	\\x64aa567f00fecd8372450bb8c0a41ecc6ab95cf5589155479af86b4c6e06e8fc	urn:uuid:01a2cd79-a67b-73ca-bca4-fa599b5e003b	1798743631483	registry	{"envelope":{"actor":"operator:local","envelope_type":"Registration","facts":{"agent_id":"6a6bbaef8477","note":"delta"},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy","signed_digest":"c9bd1a9b07092dd00c37c4159a001d2d53903458c55190a625adbe1f00fad0b3","value":"JE-fVMKBaHSDAQV0Hoe_t0o-_H2MG1JkRYOl4P6zNN54wdWgYusTvTR-arzy8qNL6KjKcMvuh64kwiUVDRoKAQ"}],"signers":[{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"registered","timestamp":"2026-12-31T19:00:31.483Z","trace_id":"urn:uuid:01a2cd79-a67b-73ca-bca4-fa599b5e003b"},"index":16,"parents":[],"time":"2026-12-31T19:00:31.483Z"}
17	\\x0461d446f037865df778da90c28d3d5da31db0c08874e95e52d72049dc7fe73deaf28154f46b259c5c9268f993ebe6107d76b19597754e632c8c43bf48ba2ced	urn:uuid:01a2cd79-a687-72e3-87a9-e6203d84070e	1798743631495	settlement	{"envelope":{"actor":"operator:local","envelope_type":"Settlement","facts":{"moves":[{"amount":10,"kind":"topup","party":"delta","party_id":"6a6bbaef8477"}]},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy","signed_digest":"5a8a0c352dd7cabb092cf81c50f51ab06fd73c33e494f8d28f679f8eed8777bd","value":"9ymwOul2eQZI1zVCxiosdaPWYY409UflvRhZ4OM31GRIK_-7_vMIYl90PtD3MCDERRI71IqTRaxLZ9JljPNkBw"}],"signers":[{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"topped up","timestamp":"2026-12-31T19:00:31.495Z","trace_id":"urn:uuid:01a2cd79-a687-72e3-87a9-e6203d84070e"},"index":17,"parents":[],"time":"2026-12-31T19:00:31.495Z"}
18	\\x0124396998aafa34b9cad7c9cf63e070dd049f5bb959d0428d51d8f473814d35	urn:uuid:01a2cd79-a693-7012-8ca8-ae5d2394ea0e	1798743631506	settlement	{"envelope":{"actor":"operator:local","envelope_type":"Settlement","facts":{"moves":[{"amount":10,"kind":"topup","party":"operator","party_id":"000000000004"}]},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy","signed_digest":"3d6e828067562fd2f7a602798e63fc15025fe8ad63e41fb93eb14927939726c5","value":"p_ca7rIpBSDa1p-AVI629U1BanjNUkOUZHVwIF32_pOHofzMirmxOhhd64RvCujbXRkxWNhndpZeihDF3nHXAQ"}],"signers":[{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"topped up","timestamp":"2026-12-31T19:00:31.506Z","trace_id":"urn:uuid:01a2cd79-a693-7012-8ca8-ae5d2394ea0e"},"index":18,"parents":[],"time":"2026-12-31T19:00:31.506Z"}
19	\\x9097e30e1c7db5078ace808744c2f3134b7905d4539c5f713e4527ca6429fc2083c7263d3b75776d5a5d17939a177b0123539df7192d6f8da7762d8ab02f6f2c17ce66edd680cb4e6f07dcba28e8d2cae6102f2a7f74fb937b5bf5cd2bb205e2	urn:uuid:01a2cd79-a69f-7543-ac34-480115dbe356	1798743631519	request	{"envelope":{"actor":"operator:local","detail_hash":"b93b74566a79d973d726feae4e82ccc41892e0a8566b3fd72bacebe9946f1469","envelope_type":"RequestStep","facts":{"capability":null,"consumer":"000000000004","moves":[{"amount":1,"kind":"escrow_reserve","party":"operator","party_id":"000000000004"},{"amount":1,"kind":"escrow_reserve","party":"operator","party_id":"000000000004"},{"amount":1,"kind":"escrow_reserve","party":"operator","party_id":"000000000004"}],"policies":[],"providers":[{"agent_id":"6a6bbaef8471","name":"atlas","price":1},{"agent_id":"6a6bbaef8473","name":"birch","price":1},{"agent_id":"6a6bbaef8475","name":"comet","price":1}],"request_id":"01a2cd79a69f7543ac3448002634c9d7"},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy","signed_digest":"925207cb4719674d8c24183ab912710cac69251d6f591f41b8bba1e378375025","value":"u6YEuwKh8K9mzDjpmzTGHDERxfa-7KEYqTZWf9BL9ReqUdJdyg4WDl3pwAjIfwRN4zNm6_K2Zzuj716YZM9gAA"}],"signers":[{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"routed","timestamp":"2026-12-31T19:00:31.519Z","trace_id":"urn:uuid:01a2cd79-a69f-7543-ac34-480115dbe356"},"index":19,"parents":[],"time":"2026-12-31T19:00:31.519Z"}
20	\\x99456aa0e7ce1d3cadf896d883cfc6e0ce6ef2a7f096ac3fe63356b030cbad03	urn:uuid:01a2cd79-a69f-7543-ac34-480115dbe356	1798743633057	request	{"envelope":{"actor":"nexus","detail_hash":"72b067e0069f37971a71c3a999942b12028a67da746bc726ce3ffc7b636126dc","envelope_type":"RequestStep","facts":{"capability":null,"consumer":"000000000004","moves":[{"amount":1,"kind":"escrow_reserve","party":"operator","party_id":"000000000004"}],"policies":[],"providers":[{"agent_id":"6a6bbaef8477","name":"delta","price":1}],"request_id":"01a2cd79a69f7543ac3448002634c9d7"},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy","signed_digest":"b2381f3d6b75a5d212ef18c2b9522781ea29d2b03addb4e75271c46cc2d194f9","value":"EEAZ_wIChZdFS8jhVKmkUDBxQJgjW1irUObYT87MWc69kiUV8_yANsm9Fje03HOU-i87jM3NkwyZ6E1CMcDdCA"}],"signers":[{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"rerouted","timestamp":"2026-12-31T19:00:33.057Z","trace_id":"urn:uuid:01a2cd79-a69f-7543-ac34-480115dbe356"},"index":20,"parents":["9097e30e1c7db5078ace808744c2f3134b7905d4539c5f713e4527ca6429fc20"],"time":"2026-12-31T19:00:33.057Z"}
21	\\xb3d7fcd608ea943cf92ff90f176838ad3fdc6c443f3c584234cef288e9d18d128d8e080315bc31fe4006afb5e99d509a65f2e18d91d0b14ddd0ce4a21655c462	urn:uuid:01a2cd79-a69f-7543-ac34-480115dbe356	1798743633520	verdict	{"envelope":{"case_hash":"146ce56dfb907b1ba760f7d956012d183e90290d86f564e1c7a97dda3a938874","envelope_type":"VerdictRecord","model_digest":"06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707","report_hash":"769da5784ebba4f8385e9db9fad2fdf85f9647650861f4ebf0f98c3025aab7b5","signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy","signed_digest":"cfa766fbf060d689762ab83a1e78dd34e878c7f34bed5bca166383b72b777701","value":"XtxWfL2ZUCNQuB4gBPOit1EA8mTezqtWhNc6zBF7HfeOQEDlN7bZ9ZpMZV6iVd8eM1oPSFwG_Gkz7q6U6xVFAQ"}],"signers":[{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy"}],"spec_version":"nexus-1","standings":{"atlas":"supported","birch":"supported","comet":"contradicted","delta":"supported"},"timestamp":"2026-12-31T19:00:33.520Z","trace_id":"urn:uuid:01a2cd79-a69f-7543-ac34-480115dbe356","verdict":"fail","verifier":"nexus 0.1.0"},"index":21,"parents":["99456aa0e7ce1d3cadf896d883cfc6e0ce6ef2a7f096ac3fe63356b030cbad03"],"time":"2026-12-31T19:00:33.520Z"}
22	\\x741ffe16868e5547ddd1cbf0d87d83f21fe03c463a8cdc002acc40faeb7e3b9c	urn:uuid:01a2cd79-a69f-7543-ac34-480115dbe356	1798743633520	settlement	{"envelope":{"actor":"nexus","detail_hash":"37d568761f44c77c0e02474b5e0e06108b5d4c50cc3b4d969ac6b01966428a14","envelope_type":"Settlement","facts":{"moves":[{"amount":0.05,"kind":"trust","party":"atlas","party_id":"6a6bbaef8471"},{"amount":0.05,"kind":"trust","party":"birch","party_id":"6a6bbaef8473"},{"amount":1,"kind":"refund","party":"operator","party_id":"000000000004"},{"amount":-0.447,"kind":"trust","party":"comet","party_id":"6a6bbaef8475"},{"amount":1.98,"kind":"slash","party":"comet","party_id":"6a6bbaef8475"},{"amount":0.05,"kind":"trust","party":"delta","party_id":"6a6bbaef8477"}],"note":"fail","request_id":"01a2cd79a69f7543ac3448002634c9d7","review_id":null},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy","signed_digest":"c01a76e9a604f4424aa1e57a9c2141a6cc11f3652d4faa6ce509c548308d3e3c","value":"O7lwVgWhaqPY_DMbhqcc73Ins9039kWqO8swjUoFXPYzuhpff8l8L8jxuiOscoafATkkEAtXa8MM5G8CGZe9BA"}],"signers":[{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"settled","timestamp":"2026-12-31T19:00:33.520Z","trace_id":"urn:uuid:01a2cd79-a69f-7543-ac34-480115dbe356"},"index":22,"parents":["b3d7fcd608ea943cf92ff90f176838ad3fdc6c443f3c584234cef288e9d18d12"],"time":"2026-12-31T19:00:33.520Z"}
23	\\xc8a2b3988230dc8a437a1af81d81edbad8653ae2300702476e476393dc498d83faa4bd6ce19ce2c0b0f8efa59a00754edb50ddc8c677687e5628f6680a32452551c645fe118ced67db4a7cd12eaf2c41a57f8223b82aa6bcbe16bc682b2e23d7eaa0adebd1b988098e3005ed866d1087f36dd91c2e3c136fd748e87584656c37	urn:uuid:01a2cd79-a69f-7543-ac34-480115dbe356	1798743633620	settlement	{"envelope":{"actor":"nexus","envelope_type":"Settlement","facts":{"moves":[{"amount":1,"kind":"escrow_release","party":"atlas","party_id":"6a6bbaef8471"},{"amount":1,"kind":"escrow_release","party":"birch","party_id":"6a6bbaef8473"},{"amount":1,"kind":"escrow_release","party":"delta","party_id":"6a6bbaef8477"}],"request_id":"01a2cd79a69f7543ac3448002634c9d7"},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy","signed_digest":"d0641fa06d4670f9045fde45beb5bb701cd6fa74303db46e431ad60de24d3e4c","value":"cvaTW27X070mm2TzW8mJiIEoXplH8iStsYn0JqeaFHU0WCbS1_fQK9JlZdhBJt_lNy_WogrwNLi1ny9ZKYW_Bg"}],"signers":[{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"released","timestamp":"2026-12-31T19:00:33.620Z","trace_id":"urn:uuid:01a2cd79-a69f-7543-ac34-480115dbe356"},"index":23,"parents":["741ffe16868e5547ddd1cbf0d87d83f21fe03c463a8cdc002acc40faeb7e3b9c"],"time":"2026-12-31T19:00:33.620Z"}
24	\\x667e3c27390940bbe360dc28f0c18f97abe6389ad4ad7484dd1a868b614d792e	plan-d325828ab1948895	1798743635186	plan	{"envelope":{"actor":"checkout","detail_hash":"aeec72628afbeeb99a5971704e19a0b56129f49192aea268c239984161906ba3","envelope_type":"PlanStep","signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy","signed_digest":"7a04a8a4987ec773cf95656426fb17f9b761a244dee4c125748fe88090e137da","value":"MRe4F13NAJCqU80ksR38A6hYG-oLKHmMUmrFlD-Ko6vf5JOq3a1IirKc-lTstjIqxbpDSMhiGTU2u9pkIrOfDA"}],"signers":[{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"declared","timestamp":"2026-12-31T19:00:35.186Z","trace_id":"plan-d325828ab1948895"},"index":24,"parents":[],"time":"2026-12-31T19:00:35.186Z"}
25	\\x65de63f549bff65213d589dc3ba7e238aae9613c38dc20911540e62d4bf988453101cbd1fafa9c2586a2de72c1c8a2f8dc52532267021dba0a3077c397ff8a5b	urn:uuid:01a2d4d8-0f61-75db-bd84-cfab57a8e3f3	1798867259230	settlement	{"envelope":{"actor":"operator:local","envelope_type":"Settlement","facts":{"moves":[{"amount":3,"kind":"topup","party":"operator","party_id":"000000000004"}]},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy","signed_digest":"bb0bb890fa4c9b4896a31594f9a589aaa8c5831983a1c4f74586a13963ee7b52","value":"POnNO1AdE78o46sx5G6E5e_bu7InhYS2lP75Ks-wrtBnfmXSZh2vtEfY5Xd8UvGkUUw4cyDUuaZK4BR5zWkDCg"}],"signers":[{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"topped up","timestamp":"2027-01-02T05:20:59.230Z","trace_id":"urn:uuid:01a2d4d8-0f61-75db-bd84-cfab57a8e3f3"},"index":25,"parents":[],"time":"2027-01-02T05:20:59.230Z"}
26	\\x63b12bca016cbe9b958fee082b4af37e1658994f84bcc1e70205a7f1671492f2	urn:nexus:keys	1798867259265	rotation	{"envelope":{"envelope_type":"KeyRotation","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-2","public_key":"4941554b7226fdf0257a38d97a53893c13d4e977a3018ae1b82c36caddf46994","signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy","signed_digest":"801cd556b62521ba64699677356849a436843fff9def1df31d8c97af74dbbd65","value":"ZTDGCFlJZujPqYnq5WjJQCvjYOQFSiiBHq-eOKbrXvhPQf3hkvqNJdC0Z4N1E1VTUZrX5_SUdKoHK7oQAI6IBw"},{"alg":"EdDSA","kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-2","role":"proxy","signed_digest":"801cd556b62521ba64699677356849a436843fff9def1df31d8c97af74dbbd65","value":"MNmcjrz-K_skQHRbPJsmMtXTM7odRna9HorfMTrGOZNmtB1N2sL1hxgpBGs2MVAO4uYoe-VG6q0nKtuvfvVaDA"}],"signers":[{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-1","role":"proxy"},{"kid":"did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5#key-2","role":"proxy"}],"spec_version":"nexus-1","timestamp":"2027-01-02T05:20:59.265Z","trace_id":"urn:nexus:keys"},"index":26,"parents":[],"time":"2027-01-02T05:20:59.265Z"}
\.
COPY nexus.escrows (number, name, owner, state, due, data) FROM stdin;
117010930304124	\N	\N	\N	\N	{"escrow_id":"6a6bbaef847c","request_id":"01a2cd79a69f7543ac3448002634c9d7","consumer_id":"000000000004","provider_id":"6a6bbaef8471","amount":1.0,"status":"released","created_at":"2026-12-31T19:00:31.519Z","release_at":"2026-12-31T19:00:33.520Z","resolved_at":"2026-12-31T19:00:33.620Z","review_id":null,"task_id":"6a6bbaef847a"}
117010930304126	\N	\N	\N	\N	{"escrow_id":"6a6bbaef847e","request_id":"01a2cd79a69f7543ac3448002634c9d7","consumer_id":"000000000004","provider_id":"6a6bbaef8473","amount":1.0,"status":"released","created_at":"2026-12-31T19:00:31.519Z","release_at":"2026-12-31T19:00:33.520Z","resolved_at":"2026-12-31T19:00:33.620Z","review_id":null,"task_id":"6a6bbaef847a"}
117010930304128	\N	\N	refunded	\N	{"escrow_id":"6a6bbaef8480","request_id":"01a2cd79a69f7543ac3448002634c9d7","consumer_id":"000000000004","provider_id":"6a6bbaef8475","amount":1.0,"status":"refunded","created_at":"2026-12-31T19:00:31.519Z","release_at":null,"resolved_at":"2026-12-31T19:00:33.520Z","review_id":null,"task_id":"6a6bbaef847a"}
117010930304130	\N	\N	\N	\N	{"escrow_id":"6a6bbaef8482","request_id":"01a2cd79a69f7543ac3448002634c9d7","consumer_id":"000000000004","provider_id":"6a6bbaef8477","amount":1.0,"status":"released","created_at":"2026-12-31T19:00:33.057Z","release_at":"2026-12-31T19:00:33.520Z","resolved_at":"2026-12-31T19:00:33.620Z","review_id":null,"task_id":"6a6bbaef847a"}
\.
COPY nexus.head (single, checkpoint, version, serial) FROM stdin;
1	did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5\n27\nTUkWjM8kSgoDFWO3dpIX8ek2rU/CekOEZl/9wg2wiJk=\n\n— did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5 +H4v0V42pK+AUXb10R7x1M1CAoIu98xdQd7y92oR3K/cIl3vAMQuPWUlgxHFBuN2QVi+rVTumh5ptWLbXKY/fQASLQw=\n	14	117010930304142
\.
COPY nexus.jobs (number, name, owner, state, due, data) FROM stdin;
117010930304122	01a2cd79a69f7543ac3448002634c9d7	\N	verified	\N	{"id":"6a6bbaef847a","request_id":"01a2cd79a69f7543ac3448002634c9d7","trail":{"trace_id":"urn:uuid:01a2cd79-a69f-7543-ac34-480115dbe356","last":"741ffe16868e5547ddd1cbf0d87d83f21fe03c463a8cdc002acc40faeb7e3b9c"},"consumer":"000000000004","capability":null,"fingerprint":"60dfe63303b26c9c13ae0b60986904fad3a9c94958472ab9601d785261ccef64","state":"settled","created_at":"2026-12-31T19:00:31.519Z","events":[["received",0],["policy_approved",0],["routed",0],["budget_checked",0],["forwarding",0],["forwarding",1538],["response_received",2001],["trust_recorded",2001],["escrowed",2001],["settled",2001]],"seats":[{"agent":"6a6bbaef8471","name":"atlas","capability":"general","escrow":"6a6bbaef847c","charge":1.0,"confidence":0.8,"route_score":0.73,"response_ms":20,"has_failed":false},{"agent":"6a6bbaef8473","name":"birch","capability":"general","escrow":"6a6bbaef847e","charge":1.0,"confidence":0.7,"route_score":0.73,"response_ms":0,"has_failed":false},{"agent":"6a6bbaef8475","name":"comet","capability":"general","escrow":"6a6bbaef8480","charge":1.0,"confidence":0.99,"route_score":0.73,"response_ms":0,"has_failed":false},{"agent":"6a6bbaef8477","name":"delta","capability":"general","escrow":"6a6bbaef8482","charge":1.0,"confidence":0.8,"route_score":0.73,"response_ms":0,"has_failed":false}],"round":2,"deadline":"2026-12-31T19:03:31.519Z","node":"owner-1ab8a2cc07c89f84","is_async":false,"is_verified":true,"trusts_sources":true,"restarts":0,"entries":[19,22],"verdict":["fail",0.5]}
\.
COPY nexus.marks (number, name, owner, state, due, data) FROM stdin;
117010930304131	\N	117010930304113	\N	\N	{"entry_id":"6a6bbaef8483","agent_id":"6a6bbaef8471","request_id":"01a2cd79a69f7543ac3448002634c9d7","reason":"verified_success","delta":0.05,"trust_before":0.5,"trust_after":0.55,"created_at":"2026-12-31T19:00:33.520Z","interaction":{"consumer_id":"000000000004","success":true,"confidence":0.8,"cost":1.0,"response_ms":20}}
117010930304132	\N	117010930304115	\N	\N	{"entry_id":"6a6bbaef8484","agent_id":"6a6bbaef8473","request_id":"01a2cd79a69f7543ac3448002634c9d7","reason":"verified_success","delta":0.05,"trust_before":0.5,"trust_after":0.55,"created_at":"2026-12-31T19:00:33.520Z","interaction":{"consumer_id":"000000000004","success":true,"confidence":0.7,"cost":1.0,"response_ms":0}}
117010930304134	\N	117010930304117	\N	\N	{"entry_id":"6a6bbaef8486","agent_id":"6a6bbaef8475","request_id":"01a2cd79a69f7543ac3448002634c9d7","reason":"unproven","delta":0.0,"trust_before":0.5,"trust_after":0.5,"created_at":"2026-12-31T19:00:33.520Z","interaction":{"consumer_id":"000000000004","success":false,"confidence":0.99,"cost":1.0,"response_ms":0}}
117010930304135	\N	117010930304117	\N	\N	{"entry_id":"6a6bbaef8487","agent_id":"6a6bbaef8475","request_id":"01a2cd79a69f7543ac3448002634c9d7","reason":"slash","delta":-0.447,"trust_before":0.5,"trust_after":0.053,"created_at":"2026-12-31T19:00:33.520Z"}
117010930304138	\N	117010930304119	\N	\N	{"entry_id":"6a6bbaef848a","agent_id":"6a6bbaef8477","request_id":"01a2cd79a69f7543ac3448002634c9d7","reason":"verified_success","delta":0.05,"trust_before":0.5,"trust_after":0.55,"created_at":"2026-12-31T19:00:33.520Z","interaction":{"consumer_id":"000000000004","success":true,"confidence":0.8,"cost":1.0,"response_ms":0}}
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
1
\.
COPY nexus.secrets (name, secret) FROM stdin;
content	\\x6056b16ac3c5212e1294af1ded732adfc3dc87d0c0553cdf53c1fa5d9bc78b73
4941554b7226fdf0257a38d97a53893c13d4e977a3018ae1b82c36caddf46994	\\x6c33fccf1b561c82181bd5d07ff10d37c440ced31cd7a851c1f5f193fbf1b433
\.
COPY nexus.shared (number, name, owner, state, due, data) FROM stdin;
\.
COPY nexus.slashes (number, name, owner, state, due, data) FROM stdin;
117010930304137	6a6bbaef8475/01a2cd79a69f7543ac3448002634c9d7	117010930304117	\N	\N	{"slash_id":"6a6bbaef8489","agent_id":"6a6bbaef8475","request_id":"01a2cd79a69f7543ac3448002634c9d7","trust_before":0.5,"trust_after":0.053,"credits_lost":1.98,"reason":"its answer was contradicted","created_at":"2026-12-31T19:00:33.520Z","key":"6a6bbaef8475/01a2cd79a69f7543ac3448002634c9d7"}
\.
COPY nexus.spending (agent, "time", total) FROM stdin;
did:nexus:z6MkjV6mVSaipXs6sp7zVeNNqaDnBdhwGkoSXsp6FCQHUCC5	1798743631377210	6000000
\.
COPY nexus.standings (number, name, owner, state, due, data) FROM stdin;
117010930304113	\N	\N	\N	12	{"agent_id":"6a6bbaef8471","trust":0.55,"status":"online","last_heartbeat":"2026-12-31T19:00:33.057Z","interactions":1,"successes":1,"confidence_sum":0.8,"milliseconds":20,"cost":1.0,"consecutive_failures":0,"last_success":"2026-12-31T19:00:33.057Z","last_failure":null,"refused":null}
117010930304115	\N	\N	\N	12	{"agent_id":"6a6bbaef8473","trust":0.55,"status":"online","last_heartbeat":"2026-12-31T19:00:33.057Z","interactions":1,"successes":1,"confidence_sum":0.7,"milliseconds":0,"cost":1.0,"consecutive_failures":0,"last_success":"2026-12-31T19:00:33.057Z","last_failure":null,"refused":null}
117010930304117	\N	\N	\N	12	{"agent_id":"6a6bbaef8475","trust":0.053,"status":"online","last_heartbeat":"2026-12-31T19:00:33.057Z","interactions":1,"successes":0,"confidence_sum":0.99,"milliseconds":0,"cost":0.0,"consecutive_failures":0,"last_success":"2026-12-31T19:00:33.057Z","last_failure":null,"refused":null}
117010930304119	\N	\N	\N	12	{"agent_id":"6a6bbaef8477","trust":0.55,"status":"online","last_heartbeat":"2026-12-31T19:00:33.520Z","interactions":1,"successes":1,"confidence_sum":0.8,"milliseconds":0,"cost":1.0,"consecutive_failures":0,"last_success":"2026-12-31T19:00:33.520Z","last_failure":null,"refused":null}
\.
COPY nexus.tokens (hash, role, created, scope, expires) FROM stdin;
05bb1b6a9edc95f78760cdb234ea3775e2a287cdae3514c9f9cb09c25f27e2da	agent	1798743631	6a6bbaef8471	\N
58e3f9aa52a6e5427dc82d15efa96c57a994dd4bed753f7f60f1cc0fed51bfd3	agent	1798743631	6a6bbaef8475	\N
849ba71759ad569164a27cf7f4e485d84e74add564403ba94ffb93509dfbedf3	agent	1798743631	6a6bbaef8473	\N
df5cad3aa4d5d38e0e231a9739cbba928f4111603ce2853fa24afee39ee9fab7	agent	1798743631	6a6bbaef8477	\N
\.
COPY nexus.tools (server, name, approved, latest, approved_definition, latest_definition) FROM stdin;
nexus-64b83a	acknowledge_replan	b030cf4c37202304cbfe6fff9d6d11775a0477a3d8dd6eaaee9b1c8800ce779e	b030cf4c37202304cbfe6fff9d6d11775a0477a3d8dd6eaaee9b1c8800ce779e	{"annotations":{"destructiveHint":false,"openWorldHint":false},"description":"Say that you have fitted your plan to the last replan packet. The plan is pinned to what that packet showed.","inputSchema":{"$schema":"https://json-schema.org/draft/2020-12/schema","properties":{"plan":{"description":"The plan's id. By default, the one that you declared last.","type":["string","null"]}},"type":"object"},"name":"acknowledge_replan"}	{"annotations":{"destructiveHint":false,"openWorldHint":false},"description":"Say that you have fitted your plan to the last replan packet. The plan is pinned to what that packet showed.","inputSchema":{"$schema":"https://json-schema.org/draft/2020-12/schema","properties":{"plan":{"description":"The plan's id. By default, the one that you declared last.","type":["string","null"]}},"type":"object"},"name":"acknowledge_replan"}
nexus-64b83a	check_write	45883557219a1813a374f084e91bc9cc8dd9d16786b9ae76915395b714c2b1d1	45883557219a1813a374f084e91bc9cc8dd9d16786b9ae76915395b714c2b1d1	{"annotations":{"destructiveHint":false,"openWorldHint":false},"description":"Just before each write, check that nothing your plan relies on has changed. Write on `allow` or `warn`. On `block`,\\nfollow the replan packet and call acknowledge_replan. On `escalate`, stop and tell the user.","inputSchema":{"$schema":"https://json-schema.org/draft/2020-12/schema","properties":{"content":{"description":"Its whole new text, or with `replaces`, the new piece.","type":["string","null"]},"path":{"description":"The file that you are about to write.","type":["string","null"]},"plan":{"description":"The plan's id. By default, the one that you declared last.","type":["string","null"]},"replaces":{"description":"The piece of the file that `content` replaces.","type":["string","null"]}},"type":"object"},"name":"check_write"}	{"annotations":{"destructiveHint":false,"openWorldHint":false},"description":"Just before each write, check that nothing your plan relies on has changed. Write on `allow` or `warn`. On `block`,\\nfollow the replan packet and call acknowledge_replan. On `escalate`, stop and tell the user.","inputSchema":{"$schema":"https://json-schema.org/draft/2020-12/schema","properties":{"content":{"description":"Its whole new text, or with `replaces`, the new piece.","type":["string","null"]},"path":{"description":"The file that you are about to write.","type":["string","null"]},"plan":{"description":"The plan's id. By default, the one that you declared last.","type":["string","null"]},"replaces":{"description":"The piece of the file that `content` replaces.","type":["string","null"]}},"type":"object"},"name":"check_write"}
nexus-64b83a	complete_intent	9abc852c83224d75bddea0b99825d80fe2d8d5d5a0f11540774d7ede701d8e9f	9abc852c83224d75bddea0b99825d80fe2d8d5d5a0f11540774d7ede701d8e9f	{"annotations":{"destructiveHint":false,"openWorldHint":false},"description":"End your plan once its work is done, so that it no longer holds up others.","inputSchema":{"$schema":"https://json-schema.org/draft/2020-12/schema","properties":{"plan":{"description":"The plan's id. By default, the one that you declared last.","type":["string","null"]}},"type":"object"},"name":"complete_intent"}	{"annotations":{"destructiveHint":false,"openWorldHint":false},"description":"End your plan once its work is done, so that it no longer holds up others.","inputSchema":{"$schema":"https://json-schema.org/draft/2020-12/schema","properties":{"plan":{"description":"The plan's id. By default, the one that you declared last.","type":["string","null"]}},"type":"object"},"name":"complete_intent"}
nexus-64b83a	declare_intent	aea6a58cda8d50304237fe890e82c2130bf4deaf605d6b2f0e9378c428064262	aea6a58cda8d50304237fe890e82c2130bf4deaf605d6b2f0e9378c428064262	{"annotations":{"destructiveHint":false,"openWorldHint":false},"description":"Before you edit code, say what you rely on and what you will write. Nexus pins those symbols, and returns a plan id.","inputSchema":{"$schema":"https://json-schema.org/draft/2020-12/schema","properties":{"critical":{"default":[],"description":"As `uses`, for symbols that nobody else may change meanwhile without a person's word.","items":{"type":"string"},"type":"array"},"description":{"default":"","description":"What you are about to do. If `uses` is empty, the symbols are found in this.","type":"string"},"uses":{"default":[],"description":"Existing symbols that your code will rely on, each as PATH#SYMBOL, such as src/users.ts#UserStore.find","items":{"type":"string"},"type":"array"},"writes":{"default":[],"description":"What you will write, each as PATH or PATH#SYMBOL.","items":{"type":"string"},"type":"array"}},"type":"object"},"name":"declare_intent"}	{"annotations":{"destructiveHint":false,"openWorldHint":false},"description":"Before you edit code, say what you rely on and what you will write. Nexus pins those symbols, and returns a plan id.","inputSchema":{"$schema":"https://json-schema.org/draft/2020-12/schema","properties":{"critical":{"default":[],"description":"As `uses`, for symbols that nobody else may change meanwhile without a person's word.","items":{"type":"string"},"type":"array"},"description":{"default":"","description":"What you are about to do. If `uses` is empty, the symbols are found in this.","type":"string"},"uses":{"default":[],"description":"Existing symbols that your code will rely on, each as PATH#SYMBOL, such as src/users.ts#UserStore.find","items":{"type":"string"},"type":"array"},"writes":{"default":[],"description":"What you will write, each as PATH or PATH#SYMBOL.","items":{"type":"string"},"type":"array"}},"type":"object"},"name":"declare_intent"}
nexus-64b83a	verify_answers	cc3e8e0830e969f7bd433dd6915cae1113e94ce6fc7a59979b0726aa27c33a9c	cc3e8e0830e969f7bd433dd6915cae1113e94ce6fc7a59979b0726aa27c33a9c	{"annotations":{"openWorldHint":false,"readOnlyHint":true},"description":"Check several answers to one question against each other and any sources, and say who is wrong about what. With\\nno sources, `pass` means agreement and not truth.","inputSchema":{"$defs":{"Given":{"properties":{"agent":{"description":"Who answered.","type":"string"},"text":{"description":"The answer.","type":"string"}},"required":["agent","text"],"type":"object"}},"$schema":"https://json-schema.org/draft/2020-12/schema","properties":{"answers":{"items":{"$ref":"#/$defs/Given"},"type":"array"},"query":{"description":"The question.","type":"string"},"schema":{"additionalProperties":true,"description":"A JSON Schema that every answer must meet.","type":["object","null"]},"sources":{"default":[],"description":"Documents that outrank any majority.","items":{"type":"string"},"type":"array"}},"required":["query","answers"],"type":"object"},"name":"verify_answers"}	{"annotations":{"openWorldHint":false,"readOnlyHint":true},"description":"Check several answers to one question against each other and any sources, and say who is wrong about what. With\\nno sources, `pass` means agreement and not truth.","inputSchema":{"$defs":{"Given":{"properties":{"agent":{"description":"Who answered.","type":"string"},"text":{"description":"The answer.","type":"string"}},"required":["agent","text"],"type":"object"}},"$schema":"https://json-schema.org/draft/2020-12/schema","properties":{"answers":{"items":{"$ref":"#/$defs/Given"},"type":"array"},"query":{"description":"The question.","type":"string"},"schema":{"additionalProperties":true,"description":"A JSON Schema that every answer must meet.","type":["object","null"]},"sources":{"default":[],"description":"Documents that outrank any majority.","items":{"type":"string"},"type":"array"}},"required":["query","answers"],"type":"object"},"name":"verify_answers"}
\.
COPY nexus.totals (number, name, owner, state, due, data) FROM stdin;
499651	\N	\N	\N	12	{"hour":499651,"counts":{"interactions":4,"successes":3,"milliseconds":20,"paid_interactions":3}}
0	\N	\N	\N	14	{"hour":0,"counts":{"interactions":4,"successes":3,"milliseconds":20,"paid_interactions":3,"verifications":1,"passes":0,"transfers":15,"volume":3000000,"escrows":4,"open_escrows":0,"slashes":1}}
\.
COPY nexus.transfers (number, name, owner, state, due, data) FROM stdin;
117010930304114	\N	117010930304113	\N	\N	{"tx_id":"6a6bbaef8472","request_id":"","from_agent":"000000000001","to_agent":"6a6bbaef8471","amount":10.0,"tx_type":"topup","description":"","balance_after":10.0,"created_at":"2026-12-31T19:00:31.421Z"}
117010930304116	\N	117010930304115	\N	\N	{"tx_id":"6a6bbaef8474","request_id":"","from_agent":"000000000001","to_agent":"6a6bbaef8473","amount":10.0,"tx_type":"topup","description":"","balance_after":10.0,"created_at":"2026-12-31T19:00:31.446Z"}
117010930304118	\N	117010930304117	\N	\N	{"tx_id":"6a6bbaef8476","request_id":"","from_agent":"000000000001","to_agent":"6a6bbaef8475","amount":10.0,"tx_type":"topup","description":"","balance_after":10.0,"created_at":"2026-12-31T19:00:31.471Z"}
117010930304120	\N	117010930304119	\N	\N	{"tx_id":"6a6bbaef8478","request_id":"","from_agent":"000000000001","to_agent":"6a6bbaef8477","amount":10.0,"tx_type":"topup","description":"","balance_after":10.0,"created_at":"2026-12-31T19:00:31.495Z"}
117010930304121	\N	4	\N	\N	{"tx_id":"6a6bbaef8479","request_id":"","from_agent":"000000000001","to_agent":"000000000004","amount":10.0,"tx_type":"topup","description":"","balance_after":10.0,"created_at":"2026-12-31T19:00:31.506Z"}
117010930304123	\N	4	\N	\N	{"tx_id":"6a6bbaef847b","request_id":"01a2cd79a69f7543ac3448002634c9d7","from_agent":"000000000004","to_agent":"000000000002","amount":1.0,"tx_type":"escrow_reserve","description":"","balance_after":9.0,"created_at":"2026-12-31T19:00:31.519Z"}
117010930304125	\N	4	\N	\N	{"tx_id":"6a6bbaef847d","request_id":"01a2cd79a69f7543ac3448002634c9d7","from_agent":"000000000004","to_agent":"000000000002","amount":1.0,"tx_type":"escrow_reserve","description":"","balance_after":8.0,"created_at":"2026-12-31T19:00:31.519Z"}
117010930304127	\N	4	\N	\N	{"tx_id":"6a6bbaef847f","request_id":"01a2cd79a69f7543ac3448002634c9d7","from_agent":"000000000004","to_agent":"000000000002","amount":1.0,"tx_type":"escrow_reserve","description":"","balance_after":7.0,"created_at":"2026-12-31T19:00:31.519Z"}
117010930304129	\N	4	\N	\N	{"tx_id":"6a6bbaef8481","request_id":"01a2cd79a69f7543ac3448002634c9d7","from_agent":"000000000004","to_agent":"000000000002","amount":1.0,"tx_type":"escrow_reserve","description":"","balance_after":6.0,"created_at":"2026-12-31T19:00:33.057Z"}
117010930304133	\N	4	\N	\N	{"tx_id":"6a6bbaef8485","request_id":"01a2cd79a69f7543ac3448002634c9d7","from_agent":"000000000002","to_agent":"000000000004","amount":1.0,"tx_type":"refund","description":"","balance_after":7.0,"created_at":"2026-12-31T19:00:33.520Z"}
117010930304136	\N	117010930304117	\N	\N	{"tx_id":"6a6bbaef8488","request_id":"01a2cd79a69f7543ac3448002634c9d7","from_agent":"6a6bbaef8475","to_agent":"000000000003","amount":1.98,"tx_type":"slash","description":"its answer was contradicted","balance_after":8.02,"created_at":"2026-12-31T19:00:33.520Z"}
117010930304139	\N	117010930304113	\N	\N	{"tx_id":"6a6bbaef848b","request_id":"01a2cd79a69f7543ac3448002634c9d7","from_agent":"000000000002","to_agent":"6a6bbaef8471","amount":1.0,"tx_type":"escrow_release","description":"","balance_after":11.0,"created_at":"2026-12-31T19:00:33.620Z"}
117010930304140	\N	117010930304115	\N	\N	{"tx_id":"6a6bbaef848c","request_id":"01a2cd79a69f7543ac3448002634c9d7","from_agent":"000000000002","to_agent":"6a6bbaef8473","amount":1.0,"tx_type":"escrow_release","description":"","balance_after":11.0,"created_at":"2026-12-31T19:00:33.620Z"}
117010930304141	\N	117010930304119	\N	\N	{"tx_id":"6a6bbaef848d","request_id":"01a2cd79a69f7543ac3448002634c9d7","from_agent":"000000000002","to_agent":"6a6bbaef8477","amount":1.0,"tx_type":"escrow_release","description":"","balance_after":11.0,"created_at":"2026-12-31T19:00:33.620Z"}
117010930304142	\N	4	\N	\N	{"tx_id":"6a6bbaef848e","request_id":"","from_agent":"000000000001","to_agent":"000000000004","amount":3.0,"tx_type":"topup","description":"","balance_after":10.0,"created_at":"2027-01-02T05:20:59.230Z"}
\.
COPY nexus.wallets (number, name, owner, state, due, data) FROM stdin;
2	\N	\N	\N	13	{"agent_id":"000000000002","agent_name":"escrow","balance":0.0,"total_spent":0.0,"total_earned":0.0,"pending":0.0,"credit_limit":0.0,"created_at":"2026-12-31T19:00:31.519Z","updated_at":"2026-12-31T19:00:33.620Z"}
3	\N	\N	\N	12	{"agent_id":"000000000003","agent_name":"treasury","balance":1.98,"total_spent":0.0,"total_earned":0.0,"pending":0.0,"credit_limit":0.0,"created_at":"2026-12-31T19:00:33.520Z","updated_at":"2026-12-31T19:00:33.520Z"}
117010930304113	\N	\N	\N	13	{"agent_id":"6a6bbaef8471","agent_name":"atlas","balance":11.0,"total_spent":0.0,"total_earned":1.0,"pending":0.0,"credit_limit":0.0,"created_at":"2026-12-31T19:00:31.406Z","updated_at":"2026-12-31T19:00:33.620Z"}
117010930304115	\N	\N	\N	13	{"agent_id":"6a6bbaef8473","agent_name":"birch","balance":11.0,"total_spent":0.0,"total_earned":1.0,"pending":0.0,"credit_limit":0.0,"created_at":"2026-12-31T19:00:31.434Z","updated_at":"2026-12-31T19:00:33.620Z"}
117010930304117	\N	\N	\N	12	{"agent_id":"6a6bbaef8475","agent_name":"comet","balance":8.02,"total_spent":0.0,"total_earned":0.0,"pending":0.0,"credit_limit":0.0,"created_at":"2026-12-31T19:00:31.458Z","updated_at":"2026-12-31T19:00:33.520Z"}
117010930304119	\N	\N	\N	13	{"agent_id":"6a6bbaef8477","agent_name":"delta","balance":11.0,"total_spent":0.0,"total_earned":1.0,"pending":0.0,"credit_limit":0.0,"created_at":"2026-12-31T19:00:31.483Z","updated_at":"2026-12-31T19:00:33.620Z"}
1	\N	\N	\N	14	{"agent_id":"000000000001","agent_name":"mint","balance":-53.0,"total_spent":0.0,"total_earned":0.0,"pending":0.0,"credit_limit":0.0,"created_at":"2026-12-31T19:00:31.421Z","updated_at":"2027-01-02T05:20:59.230Z"}
4	\N	\N	\N	14	{"agent_id":"000000000004","agent_name":"operator","balance":10.0,"total_spent":3.0,"total_earned":0.0,"pending":0.0,"credit_limit":0.0,"created_at":"2026-12-31T19:00:31.507Z","updated_at":"2027-01-02T05:20:59.230Z"}
\.
COPY nexus_shop.agents (number, name, owner, state, due, data) FROM stdin;
\.
COPY nexus_shop.anchors (service, size, checkpoint, anchor) FROM stdin;
\.
COPY nexus_shop.contents ("position", part, sealed) FROM stdin;
\.
COPY nexus_shop.entries ("position", hashes, trace_id, "time", kind, leaf) FROM stdin;
0	\\xbd7cac18e2228fb609fac447b6ee3f5e9c54063e42ea1a010b21f1d019f1c6d4	urn:uuid:01a2d4d8-10c7-71f3-b761-04d8c3a793fe	1798867259590	settlement	{"envelope":{"actor":"operator:local","envelope_type":"Settlement","facts":{"moves":[{"amount":5,"kind":"topup","party":"operator","party_id":"000000000004"}]},"signatures":[{"alg":"EdDSA","kid":"did:nexus:z6MkuQtuYhetPP9EZyUMJnGkudjC3s1j7sVKtJnMdfna7sVD#key-1","role":"proxy","signed_digest":"24e91b20daa71237e8b9baa6d157bb082b8283148465abb15fdf30d9f4c3dba5","value":"GUOdZdfpYqd-znrzVfQXfei3D29WBm6mLPziK5qtka5nETN269MvpuLi3NHdOYrmsVqLTmOkRKz09cBmuar9Aw"}],"signers":[{"kid":"did:nexus:z6MkuQtuYhetPP9EZyUMJnGkudjC3s1j7sVKtJnMdfna7sVD#key-1","role":"proxy"}],"spec_version":"nexus-1","step":"topped up","timestamp":"2027-01-02T05:20:59.590Z","trace_id":"urn:uuid:01a2d4d8-10c7-71f3-b761-04d8c3a793fe"},"index":0,"parents":[],"time":"2027-01-02T05:20:59.590Z"}
\.
COPY nexus_shop.escrows (number, name, owner, state, due, data) FROM stdin;
\.
COPY nexus_shop.head (single, checkpoint, version, serial) FROM stdin;
1	did:nexus:z6MkuQtuYhetPP9EZyUMJnGkudjC3s1j7sVKtJnMdfna7sVD\n1\nvXysGOIij7YJ+sRHtu4/XpxUBj5C6hoBCyHx0BnxxtQ=\n\n— did:nexus:z6MkuQtuYhetPP9EZyUMJnGkudjC3s1j7sVKtJnMdfna7sVD sqDIShEMxEiCBBJJ9ikQL6SV/XJLfuFrtGqYKNL5yRSjeGZ+wnxqKmROeqxkZXZVkS/8WJAsDfgN1F7RZ5O2dZlgeQ8=\n	1	122274596068502
\.
COPY nexus_shop.jobs (number, name, owner, state, due, data) FROM stdin;
\.
COPY nexus_shop.marks (number, name, owner, state, due, data) FROM stdin;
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
1
\.
COPY nexus_shop.secrets (name, secret) FROM stdin;
de443d9da96dacf376c5be3481beaadf2b5cb1575550113df2b01d232f13da0c	\\xd84cbd0b12e3b02e93f47e6525b11b83920871f5300cb1b5395f66f82230e0f0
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
0	\N	\N	\N	1	{"hour":0,"counts":{"transfers":1,"volume":0}}
\.
COPY nexus_shop.transfers (number, name, owner, state, due, data) FROM stdin;
122274596068502	\N	4	\N	\N	{"tx_id":"6f3545dd1c96","request_id":"","from_agent":"000000000001","to_agent":"000000000004","amount":5.0,"tx_type":"topup","description":"","balance_after":5.0,"created_at":"2027-01-02T05:20:59.590Z"}
\.
COPY nexus_shop.wallets (number, name, owner, state, due, data) FROM stdin;
1	\N	\N	\N	1	{"agent_id":"000000000001","agent_name":"mint","balance":-5.0,"total_spent":0.0,"total_earned":0.0,"pending":0.0,"credit_limit":0.0,"created_at":"2027-01-02T05:20:59.591Z","updated_at":"2027-01-02T05:20:59.590Z"}
4	\N	\N	\N	1	{"agent_id":"000000000004","agent_name":"operator","balance":5.0,"total_spent":0.0,"total_earned":0.0,"pending":0.0,"credit_limit":0.0,"created_at":"2027-01-02T05:20:59.591Z","updated_at":"2027-01-02T05:20:59.590Z"}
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
CREATE INDEX agents_by_due ON nexus_shop.agents USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX agents_by_name ON nexus_shop.agents USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX agents_by_owner ON nexus_shop.agents USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX agents_by_state ON nexus_shop.agents USING btree (state, number) WHERE (state IS NOT NULL);
CREATE INDEX entries_by_time ON nexus_shop.entries USING btree ("time");
CREATE INDEX entries_by_trace ON nexus_shop.entries USING btree (trace_id);
CREATE INDEX escrows_by_due ON nexus_shop.escrows USING btree (due) WHERE (due IS NOT NULL);
CREATE UNIQUE INDEX escrows_by_name ON nexus_shop.escrows USING btree (name) WHERE (name IS NOT NULL);
CREATE INDEX escrows_by_owner ON nexus_shop.escrows USING btree (owner, number) WHERE (owner IS NOT NULL);
CREATE INDEX escrows_by_state ON nexus_shop.escrows USING btree (state, number) WHERE (state IS NOT NULL);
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
