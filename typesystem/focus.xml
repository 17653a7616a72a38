<?xml version="1.0" encoding="UTF-8"?>
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <name>focus</name>
  <description>What a question asks for, and the part of an answer that supplies it.</description>
  <imports>
    <import name="cas_pipeline.typesystem.dkpro"/>
    <import name="cas_pipeline.typesystem.assessment"/>
  </imports>
  <types>
    <typeDescription>
      <name>cas_pipeline.type.QuestionType</name>
      <description>The form of the whole question. A question has exactly one.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>value</name>
          <description>alternative, how, what, when, where, which, who, why, yes/no, several or other.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.QuestionPart</name>
      <description>One request of the question, without the sentences that only give context.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>value</name>
          <description>Its form: one of those of QuestionType, apart from several and other.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.Alternative</name>
      <description>One of the options that the question offers.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>keywords</name>
          <description>The tokens that distinguish it from the other options.</description>
          <rangeTypeName>uima.cas.FSArray</rangeTypeName>
          <elementType>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</elementType>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.Focus</name>
      <description>A part of an answer or target that addresses the question. It may repeat words of the question.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>kind</name>
          <description>choice for an alternative or a yes or no, and else phrase.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.AlternativeMention</name>
      <description>Words of an answer or target that refer to an alternative of the question.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>alternative</name>
          <rangeTypeName>cas_pipeline.type.Alternative</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>rejected</name>
          <description>Whether it is named only to be ruled out, as in: nicht im Neubau.</description>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.Polarity</name>
      <description>The word by which an answer or target says yes or no. One that says both has two.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>value</name>
          <description>yes or no. To a negative question too, yes means that the statement holds without the negation.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>explicit</name>
          <description>Whether it is a word such as ja, and not inferred from a sentence that echoes the question.</description>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.AlignmentScope</name>
      <description>The tokens that the aligner has compared by focus. For a target that has none, it has compared the new tokens.</description>
      <supertypeName>uima.cas.AnnotationBase</supertypeName>
      <features>
        <featureDescription>
          <name>target</name>
          <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>answerTokens</name>
          <rangeTypeName>uima.cas.FSArray</rangeTypeName>
          <elementType>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</elementType>
        </featureDescription>
        <featureDescription>
          <name>targetTokens</name>
          <rangeTypeName>uima.cas.FSArray</rangeTypeName>
          <elementType>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</elementType>
        </featureDescription>
        <featureDescription>
          <name>answerChoice</name>
          <description>The token that expresses the choice of the answer.</description>
          <rangeTypeName>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>targetChoice</name>
          <description>The token that expresses the choice of the target.</description>
          <rangeTypeName>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>choice</name>
          <description>If the target makes a choice: whether the choice of the answer is the same, another or unclear.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>onlyChoice</name>
          <description>Whether nothing but the two choices has been compared.</description>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
  </types>
</typeSystemDescription>
