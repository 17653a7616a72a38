<?xml version="1.0" encoding="UTF-8"?>
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <name>ontology</name>
  <description>Concepts and statements of ontology-based grading.</description>
  <imports>
    <import name="cas_pipeline.typesystem.assessment"/>
  </imports>
  <types>
    <typeDescription>
      <name>cas_pipeline.type.ConceptMention</name>
      <description>Words that name a concept of the ontology, by any of its terms.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>concept</name>
          <description>The concept's name.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.RelationMention</name>
      <description>Words that name a relation of the ontology.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>relation</name>
          <description>The relation's name.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>preposition</name>
          <description>The preposition that introduces the term's object, if any.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>passive</name>
          <description>Whether the term is itself in the passive, as in 'is made by'.</description>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.Claim</name>
      <description>The triple that a clause expresses, in the ontology's names, whether true or not.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>subject</name>
          <description>Unset if it is a pronoun or omitted.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>relation</name>
          <description>A relation's name, or 'is a'.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>object</name>
          <description>Unset if it is a pronoun or omitted.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>negated</name>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>aboutObject</name>
          <description>Whether the object is the topic of the clause, as in a passive.</description>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>supposed</name>
          <description>Whether it is a condition, a cause or a general truth, and so not asserted of this case.</description>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.Extraction</name>
      <description>A statement that an extractor has found and judged. Each extractor writes its own subtype.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>concept</name>
          <description>The concept that it is about.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>relation</name>
          <description>Unset if the extractor does not determine it.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>object</name>
          <description>Unset if there is none, or the extractor does not determine it.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>correct</name>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>extractor</name>
          <description>dependencies, pattern or learning.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>axiom</name>
          <description>The axiom that decides it, in words.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>reason</name>
          <description>All the axioms that explain it, in plain words.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.RuleStatement</name>
      <description>A statement that a rule has found.</description>
      <supertypeName>cas_pipeline.type.Extraction</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.DependencyStatement</name>
      <description>A claim that follows from the ontology or contradicts it.</description>
      <supertypeName>cas_pipeline.type.RuleStatement</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.PatternStatement</name>
      <description>The match of a user's regular expression.</description>
      <supertypeName>cas_pipeline.type.RuleStatement</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.LearnedStatement</name>
      <description>A span that a model trained on teachers' statements has tagged.</description>
      <supertypeName>cas_pipeline.type.Extraction</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.HeldOutStatement</name>
      <description>What the learned extractors find in a training answer when its fold is left out.</description>
      <supertypeName>cas_pipeline.type.Extraction</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.Statement</name>
      <description>A correct or incorrect statement of the answer, from the extractor that is chosen for it.</description>
      <supertypeName>cas_pipeline.type.Extraction</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.GoldStatement</name>
      <description>A statement that a person has marked. Only the training of an engine may use it.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>concept</name>
          <description>The concept that it is about.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>correct</name>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.ExtractorChoice</name>
      <description>Which extractors did best on held-out folds, for one concept and function.</description>
      <supertypeName>uima.cas.AnnotationBase</supertypeName>
      <features>
        <featureDescription>
          <name>concept</name>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>correct</name>
          <description>The function: finding correct or incorrect statements.</description>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>choice</name>
          <description>rules, learning, both or either.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.Requirement</name>
      <description>A statement that a complete answer makes.</description>
      <supertypeName>uima.cas.AnnotationBase</supertypeName>
      <features>
        <featureDescription>
          <name>target</name>
          <description>The target that it belongs to.</description>
          <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>concept</name>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>object</name>
          <description>Unset if any statement that follows from the axiom is sufficient.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>axiom</name>
          <description>The axiom of the statements that satisfy the requirement.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>wording</name>
          <description>For the student: the target's words, or else the axiom's.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.StatementFeatures</name>
      <description>The counts of correct, incorrect and missing statements.</description>
      <supertypeName>cas_pipeline.type.FeatureSet</supertypeName>
    </typeDescription>
  </types>
</typeSystemDescription>
