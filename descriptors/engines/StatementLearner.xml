<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.ontology.statement_learner.StatementLearner</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>StatementLearner</name>
    <description>Trains an extractor for each concept and function: naive Bayes selects sentences, and a CRF selects tokens.

It trains on gold statements or, if a question has none, on the labels correct and contradictory. An extractor
applies only to the question that it was trained on, since the same words may be true for another question.</description>
    <configurationParameters>
      <configurationParameter>
        <name>threshold</name>
        <description>The log odds above which naive Bayes selects a sentence.</description>
        <type>Float</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair>
        <name>threshold</name>
        <value>
          <float>0.5</float>
        </value>
      </nameValuePair>
    </configurationParameterSettings>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.dkpro"/>
        <import name="cas_pipeline.typesystem.lexicon"/>
        <import name="cas_pipeline.typesystem.ontology"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:lemma</feature>
          <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
          <type>cas_pipeline.type.ConceptMention</type>
          <type>cas_pipeline.type.RelationMention</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.LearnedStatement</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.HeldOutStatement</type>
        </outputs>
        <inputSofas>
          <sofaName>question</sofaName>
          <sofaName>target</sofaName>
        </inputSofas>
        <languagesSupported>
          <language>de</language>
          <language>en</language>
        </languagesSupported>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
