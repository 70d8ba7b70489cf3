/* Holds the tables to what the ISA manual lists for each device: the instructions of each pipeline
 * (section 3.8.1), those that can broadcast (3.8.3), their operands, and the control and status
 * registers. */
#include "engine/isa/instructions/table.h"

#include "engine/isa/assembler/spell.h"
#include "engine/isa/code/csr.h"
#include "tests/unit/assembler/rig.h"

#include <stdio.h>
#include <string.h>

/* Each name has a blank after it. */
typedef struct {
    const char *common, *of_ipu2, *of_ipu21;
} listing;

static const listing main_instructions = {
    "abs add and andc atom bitrev8 br bri brneg brnz brnzdec brpos brz call clz cmpeq cmpne cmpslt "
    "cmpult cms exitneg exitnz exitpos exitz get ld128 ld128putcs ld128step ld2x64pace "
    "ld2xst64pace "
    "ld32 ld32step ld64 ld64a32 ld64a32pace ld64b16pace ld64putcs ld64step ldb16 ldb16b16 "
    "ldb16step "
    "ldd16a32 ldd16a64 ldd16b16 ldd16v2a32 lds16 lds16step lds8 lds8step ldst64pace ldz16 "
    "ldz16step "
    "ldz8 ldz8step max min movz mul or popc put roll16 roll8l roll8r rpt run runall setzi shl shr "
    "shrs shuf8x8hi shuf8x8lo sort4x16hi sort4x16lo sort8 sort8x8hi sort8x8lo st32 st32step st64 "
    "st64pace st64step stm32 stm32step sub swap8 tapack trap xnor xor "
    "sync ", /* which the manual uses without listing it */
    "", "ldb8 ldb8step "};

static const listing aux_instructions = {
    "and and64 andc andc64 f16tof32 f16v2absadd f16v2absmax f16v2add f16v2clamp f16v2class "
    "f16v2cmac "
    "f16v2cmpeq f16v2cmpge f16v2cmpgt f16v2cmple f16v2cmplt f16v2cmpne f16v2exp f16v2exp2 "
    "f16v2gina "
    "f16v2grand f16v2ln f16v2log2 f16v2max f16v2maxc f16v2min f16v2mul f16v2sigm f16v2sub "
    "f16v2sufromui f16v2sum f16v2tanh f16v2tof32 f16v4absacc f16v4absadd f16v4absmax f16v4acc "
    "f16v4add f16v4clamp f16v4class f16v4cmac f16v4cmpeq f16v4cmpge f16v4cmpgt f16v4cmple "
    "f16v4cmplt "
    "f16v4cmpne f16v4gacc f16v4hihoamp f16v4hihoslic f16v4hihov4amp f16v4hihov4slic f16v4istacc "
    "f16v4max f16v4maxc f16v4min f16v4mix f16v4mul f16v4rmask f16v4sisoamp f16v4sisoslic "
    "f16v4stacc "
    "f16v4sub f16v4sufromui f16v4sum f16v8absacc f16v8acc f16v8sqacc f32absadd f32absmax f32add "
    "f32clamp f32class f32cmpeq f32cmpge f32cmpgt f32cmple f32cmplt f32cmpne f32div f32exp f32exp2 "
    "f32fromi32 f32fromui32 f32int f32ln f32log2 f32mac f32max f32min f32mul f32oorx f32oox "
    "f32sigm "
    "f32sisoamp f32sisoslic f32sisov2amp f32sisov2slic f32sqrt f32sub f32sufromui f32tanh f32tof16 "
    "f32toi32 f32toui32 f32v2absadd f32v2absmax f32v2add f32v2aop f32v2axpy f32v2clamp f32v2class "
    "f32v2cmpeq f32v2cmpge f32v2cmpgt f32v2cmple f32v2cmplt f32v2cmpne f32v2gina f32v2grand "
    "f32v2mac "
    "f32v2max f32v2min f32v2mul f32v2rmask f32v2sub f32v2sufromui f32v2tof16 f32v4absacc f32v4acc "
    "f32v4sqacc f32v4tof16 not not64 or or64 roll16 roll32 setzi sort4x16hi sort4x16lo sort4x32hi "
    "sort4x32lo uget uput urand32 urand64 ",
    "f16v4sihoamp f16v4sihoslic ",
    "f16v2tof8 f16v8tof8 f8v2tof16 f8v4class f8v4tof16 f8v8hihov4amp f8v8hihov4slic roll8l roll8r "
    "shuf8x8hi shuf8x8lo sort8 sort8x8hi sort8x8lo swap8 "};

static const listing broadcasting_instructions = {
    "f16v2add f16v2cmpeq f16v2cmpge f16v2cmpgt f16v2cmple f16v2cmplt f16v2cmpne f16v2mul f16v2sub "
    "f16v4add f16v4cmpeq f16v4cmpge f16v4cmpgt f16v4cmple f16v4cmplt f16v4cmpne f16v4mul f16v4sub "
    "f32v2add f32v2cmpeq f32v2cmpge f32v2cmpgt f32v2cmple f32v2cmplt f32v2cmpne f32v2mul f32v2sub "
    "sort4x16hi sort4x16lo ",
    "", ""};

static const listing worker_csrs = {
    "PC=0 WSR=1 VERTEX_BASE=2 WORKER_BASE=3 REPEAT_COUNT=4 REPEAT_FIRST=5 REPEAT_END=6 COUNT_L=60 "
    "COUNT_U=61 DBG_DATA=70 DBG_BRK_ID=71 FP_STS=100 FP_CLR=101 FP_CTL=102 PRNG_0_0=103 "
    "PRNG_0_1=104 PRNG_1_0=105 PRNG_1_1=106 PRNG_SEED=107 TAS=108 ",
    "", "FP_NFMT=109 FP_SCL=10a "};

static const listing supervisor_csrs = {
    "FP_ICTL=20 CCCSLOAD=50 CTXT_STS=72 "
    /* The manual leaves these out. */
    "CR=f COUNT_L=60 COUNT_U=61 DBG_DATA=70 INCOMING_BASE=a4 OUTGOING_BASE=a7 ",
    "", "FP_INFMT=31 FP_ISCL=33 "};

static bool has_name(const char *names, const char *name, size_t length)
{
    for (; *names; names += strcspn(names, " ") + 1)
        if (strncmp(names, name, length) == 0 && names[length] == ' ')
            return true;
    return false;
}

static void check_all_are_in(const char *names, const char *others, const char *complaint,
                             const tc_device *device)
{
    for (size_t length; *names; names += length + 1) {
        length = strcspn(names, " ");
        CHECK_THAT(has_name(others, names, length), "%s %s %.*s", device->name, complaint,
                   (int)length, names);
    }
}

/* Writes the names that a device has. */
typedef void lister(FILE *out, const tc_device *device, uint32_t kind);

static void check_listing(const listing *listed, lister *list, uint32_t kind)
{
    for (size_t i = 0; i < 2; i++) {
        const tc_device *device = tc_device_find(i ? "ipu21" : "ipu2");
        char expected[4096], actual[4096] = "";
        snprintf(expected, sizeof expected, "%s%s", listed->common,
                 i ? listed->of_ipu21 : listed->of_ipu2);
        FILE *out = fmemopen(actual, sizeof actual, "w");
        REQUIRE(out);
        list(out, device, kind);
        REQUIRE(fclose(out) == 0);
        check_all_are_in(expected, actual, "lacks", device);
        check_all_are_in(actual, expected, "should not have", device);
    }
}

enum { MAIN, AUX, BROADCASTING };

static bool is_of_kind(const tc_form *form, uint32_t kind)
{
    uint8_t broadcasts = 0;
    for (size_t i = 0; i < TC_OPERANDS_MAX; i++)
        broadcasts |= form->operands[i].broadcasts;
    return kind == BROADCASTING ? broadcasts != 0 : kind == (form->flags & TC_AUX ? AUX : MAIN);
}

static void list_instructions(FILE *out, const tc_device *device, uint32_t kind)
{
    for (const tc_form_family *const *family = tc_form_families; *family; family++) {
        const tc_form *forms = (*family)->forms;
        for (const tc_form *form = forms; form < forms + (*family)->n_forms; form++)
            if (tc_flags_fit_device(form->flags, device) && is_of_kind(form, kind))
                fprintf(out, "%s ", form->name);
    }
}

static void list_csrs(FILE *out, const tc_device *device, uint32_t context)
{
    for (const tc_csr_info *csr = tc_csrs; csr < tc_csrs + TC_CSR_COUNT; csr++)
        if (tc_flags_fit_device(csr->flags, device) && csr->flags & context)
            fprintf(out, "%s=%x ", csr->name, (unsigned)csr->index);
}

TEST(each_device_has_the_instructions_of_its_manual_and_no_others)
{
    check_listing(&main_instructions, list_instructions, MAIN);
    check_listing(&aux_instructions, list_instructions, AUX);
    check_listing(&broadcasting_instructions, list_instructions, BROADCASTING);
}

TEST(each_device_has_the_csrs_of_its_manual)
{
    check_listing(&worker_csrs, list_csrs, TC_ON_WORKER);
    check_listing(&supervisor_csrs, list_csrs, TC_ON_SUPERVISOR);
}

/* The syntax lines of the control instructions, the single loads and floating point. */
static const struct {
    const char *operands, *names;
} syntaxes[] = {
    {"label", "bri "},
    {"$m", "br exitneg exitnz exitpos exitz "},
    {"$m, label", "brneg brnz brnzdec brpos brz call "},
    {"$m, zimm8", "rpt "},
    {"zimm12, zimm8", "rpt "},
    {"zimm8", "ld64putcs ld128putcs "},
    {"$m, $a", "atom "},
    {"$m, $m, $m, $m", "ld32 lds16 lds8 ldz16 ldz8 "},
    {"$m, $m, $m, zimm12", "ld32 lds16 lds8 ldz16 ldz8 "},
    {"$m, $m, $m+=, $m", "ld32step lds16step lds8step ldz16step ldz8step "},
    {"$m, $m, $m+=, simm8", "ld32step lds16step lds8step ldz16step ldz8step "},
    {"$a, $m, $m, $m", "ld32 ldb16 ldb8 "},
    {"$a, $m, $m, zimm12", "ld32 ldb16 ldb8 "},
    {"$a, $m, $m+=, $m", "ld32step ldb16step ldb8step "},
    {"$a, $m, $m+=, simm8", "ld32step ldb16step ldb8step "},
    {"$a[2], $m, $m, $m", "ld64 "},
    {"$a[2], $m, $m, zimm12", "ld64 "},
    {"$a[2], $m, $m+=, $m", "ld64step "},
    {"$a[2], $m, $m+=, simm8", "ld64step "},
    {"$a[4], $m, $m, $m", "ld128 "},
    {"$a[4], $m, $m, zimm12", "ld128 "},
    {"$a[4], $m, $m+=, $m", "ld128step "},
    {"$a[4], $m, $m+=, simm8", "ld128step "},
    {"$a", "f16v2grand urand32 "},
    {"$a[2]", "f16v4absacc f16v4acc f16v4gacc f32v2grand urand64 "},
    {"$a[4]", "f16v8absacc f16v8acc f16v8sqacc f32v4absacc f32v4acc f32v4sqacc "},
    {"$a, $a", "f16tof32 f16v2class f16v2cmac f16v2exp f16v2exp2 f16v2ln f16v2log2 f16v2maxc "
               "f16v2sigm f16v2sufromui f16v2sum f16v2tanh f16v2tof8 f32class f32exp f32exp2 "
               "f32fromi32 f32fromui32 f32ln f32log2 f32mac f32oorx f32oox f32sigm f32sqrt "
               "f32sufromui f32tanh f32tof16 f32toi32 f32toui32 f8v2tof16 f8v4class "},
    {"$a, $a[2]", "f16v4class f16v4maxc f32v2class f32v2tof16 "},
    {"$a[2], $a", "f16v2tof32 f8v4tof16 "},
    {"$a[2], $a[2]", "f16v4cmac f16v4sufromui f16v4sum f32v2mac f32v2sufromui "},
    {"$a[2], $a[4]", "f16v8tof8 f32v4tof16 "},
    {"$a, $a, $a",
     "f16v2absadd f16v2absmax f16v2clamp f16v2max f16v2min f32absadd f32absmax f32add f32cmpeq "
     "f32cmpge f32cmpgt f32cmple f32cmplt f32cmpne f32div f32max f32min f32mul f32sub "},
    {"$a, $a, $a[2]", "f32clamp "},
    {"$a[2], $a[2], $a", "f16v4clamp f16v4rmask f32v2rmask "},
    {"$a[2], $a[2], $a[2]", "f16v4absadd f16v4absmax f16v4max f16v4min f16v4mix f32v2absadd "
                            "f32v2absmax f32v2axpy f32v2clamp f32v2max f32v2min "},
    {"$a, $a or $a:BL or $a:BU, $a", "f16v2add f16v2cmpeq f16v2cmpge f16v2cmpgt f16v2cmple "
                                     "f16v2cmplt f16v2cmpne f16v2mul f16v2sub "},
    {"$a[2], $a[2] or $a:BL or $a:BU, $a[2]",
     "f16v4add f16v4cmpeq f16v4cmpge f16v4cmpgt f16v4cmple f16v4cmplt f16v4cmpne f16v4mul "
     "f16v4sub "},
    {"$a[2], $a[2] or $a:B, $a[2]", "f32v2add f32v2cmpeq f32v2cmpge f32v2cmpgt f32v2cmple "
                                    "f32v2cmplt f32v2cmpne f32v2mul f32v2sub "},
    {"$a, $a, zimm12", "f16v2gina "},
    {"$a[2], $a[2], zimm12", "f32v2gina "},
    /* The manual's text gives no width for these last operands. */
    {"$a, $a, zimm4", "f32int "},
    {"$a[2], zimm8", "f16v4stacc "},
    {"$a[2], $a[2], zimm8", "f32v2aop "},
    {"$a[2], $a[2], $a[2], zimm6", "f16v4istacc "},
    {"$a[2], $a[2], $a[2], flags", "f16v4hihov4amp f16v4hihov4slic f16v4sisoamp "
                                   "f16v4sisoslic f8v8hihov4amp f8v8hihov4slic "},
    {"$a, $a[2], $a, flags", "f16v4hihoamp f16v4hihoslic "},
    {"$a, $a[2], $a[2], flags", "f16v4sihoamp f16v4sihoslic "},
    {"$a[2], $a, $a[2], flags", "f32sisoamp f32sisoslic f32sisov2amp f32sisov2slic "},
};

TEST(instructions_have_the_operands_of_their_syntax_lines_and_no_others)
{
    size_t n_lines = 0, n_matches = 0;
    for (size_t i = 0; i < TC_COUNT(syntaxes); i++)
        for (const char *it = syntaxes[i].names; *it; it++)
            n_lines += *it == ' ';
    for (const tc_form_family *const *family = tc_form_families; *family; family++) {
        const tc_form *forms = (*family)->forms;
        for (const tc_form *form = forms; form < forms + (*family)->n_forms; form++) {
            const tc_phrase operands = tc_asm_spell_form(form);
            bool is_listed = form->name[0] == 'f', matches = false;
            for (size_t i = 0; i < TC_COUNT(syntaxes); i++) {
                const bool is_named = has_name(syntaxes[i].names, form->name, strlen(form->name));
                is_listed |= is_named;
                matches |= is_named && strcmp(syntaxes[i].operands, operands.text) == 0;
            }
            CHECK_THAT(matches || !is_listed, "the manual has no %s %s", form->name, operands.text);
            n_matches += matches;
        }
    }
    CHECK_THAT(n_matches == n_lines, "%zu of %zu lines have a row", n_matches, n_lines);
}

TEST(an_instruction_of_another_device_is_refused_with_the_name_of_that_device)
{
    static const char dropped[] = "f16v4sihoamp $a0, $a2:3, $a4:5, 0",
                      added[] = "f8v4class $a0, $a1";
    tc_error err = {0};
    CHECK(tc_asm_rig_link(dropped, "ipu1", NULL, &err));
    CHECK(tc_asm_rig_link(dropped, "ipu2", NULL, &err));
    CHECK(!tc_asm_rig_link(dropped, "ipu21", NULL, &err));
    CHECK_CONTAINS(err.msg, "on ipu21; ipu2 has it");
    CHECK(tc_asm_rig_link(added, "ipu21", NULL, &err));
    CHECK(!tc_asm_rig_link(added, "ipu2", NULL, &err));
    CHECK_CONTAINS(err.msg, "on ipu2; ipu21 has it");
}
