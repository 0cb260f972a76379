//! Words that stand for a person, or for a way to reach or trace one.

use super::Field;

pub const PERSON: Field = &[
    "person",
    "user",
    "patient",
    "customer",
    "client",
    "applicant",
    "candidate",
    "employee",
    "student",
    "member",
    "participant",
    "respondent",
    "borrower",
    "claimant",
    "defendant",
    "author",
    "annotator",
    "rater",
    "reviewer",
    "grader",
    "labeler",
    "labeller",
    "worker",
    "doctor",
    "physician",
    "clinician",
    "nurse",
    "teacher",
    "driver",
    "officer",
    "owner",
    "manager",
    "assignee",
    "sender",
    "recipient",
    "caller",
    "contact",
    "analyst",
    "caseworker",
    "interviewer",
    "player",
    "rep",
    "speaker",
    "surgeon",
    "therapist",
    "underwriter",
];
/// What makes the `name` after it a person's.
pub const PART_OF_NAME: Field = &["first", "last", "full", "given", "family", "middle", "maiden", "screen", "display"];
pub const TRACES_A_PERSON: Field = &[
    "email",
    "mail",
    "phone",
    "telephone",
    "tel",
    "mobile",
    "address",
    "ip",
    "ssn",
    "passport",
    "iban",
    "mrn",
    "dob",
    "birthdate",
    "birthday",
    "surname",
    "username",
    "login",
    "firstname",
    "lastname",
    "fullname",
    "nickname",
    "userid",
];
/// What may follow such a word without changing what the column holds.
pub const IDENTIFIER: Field = &["id", "name", "number", "no", "nr", "num"];

pub const STREET: Field = &["street", "st", "road", "rd", "avenue", "ave", "lane", "drive", "boulevard", "blvd", "rue"];
pub const TITLE: Field = &["mr", "mrs", "ms", "miss", "dr", "prof"];
/// Common given names, without those that are as often a place, a product or a plain word.
const GIVEN_NAMES: &str = "aaron abdul adam ahmad ahmed aisha akira alan alberto alejandro alex alexander alexandra ali \
    alice alicia amanda amina amir amit amy ana andre andrea andreas andrew angela anil ann anna anne anthony antonio arjun \
    ashley barbara ben benjamin beth betty bob brandon brenda brian bruno camila carl carlos carmen carol caroline \
    catherine charles charlie chen chiara chloe chris christina christine christopher claire claudia cynthia dan daniel \
    daniela dave david deborah deepak dennis diana diego dmitri donald donna dorothy douglas edward elena elizabeth \
    ella emily emma eric erik erin ethan eva eve fatima felix fernando francesco francisco frank gabriel gary george \
    giovanni giulia giuseppe grace greg gregory hannah hans harry hassan heather heidi helen henry hiroshi hugo hussein \
    ibrahim igor ingrid irina isabel isabella ivan jack jacob jamal james jane janet jason javier jean jeff jeffrey \
    jennifer jens jessica jim jing joan joe johan john jonas jonathan jorge jose joseph joshua juan judy julia julie \
    justin karen karl kate katherine kathleen keith kelly ken kenji kenneth kevin kim kimberly kofi kwame kyle lakisha \
    lars laura lauren leila lena leo liam linda lisa lucas lucia lucy luis lukas manuel marco margaret maria marie mario \
    mark marta martin mary matteo matthew megan mehmet mei melissa mia michael michelle miguel mike mohamed mohammad \
    mohammed monica muhammad mustafa nadia nancy natalia nathan nicholas nicole nina noah olga oliver olivia omar oscar \
    pablo pamela patricia patrick paul paula pedro peter philip pierre piotr priya rachel rahul raj ravi rebecca \
    ricardo richard robert roberto ronald rosa ruth ryan sam samantha samuel sandra sanjay sara sarah scott sean sergei \
    sharon simon sophia sophie stefan stephanie stephen steve steven susan sven tanya teresa thomas tim timothy tom \
    tomas tyler victor vikram vladimir walter wei william xin yuki yusuf zoe";

/// Whether a word in lower case is a common given name.
pub fn is_given_name(word: &str) -> bool {
    GIVEN_NAMES.split(' ').any(|name| name == word)
}
